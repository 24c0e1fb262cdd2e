"""What the Prolog and FunQL notations share."""
