"""The warehouse file: opening it, writing it safely, and keeping its tables and views current."""
