"""Compares the results of a model: between precisions, kinds of board, versions and JetPacks."""
