"""The main window, with its sidebar, menus, toasts and notifications."""
