from jetfleet.cli.main import main

main()
