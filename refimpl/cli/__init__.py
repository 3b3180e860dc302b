"""Arguments and printing. No step of the method is here."""
