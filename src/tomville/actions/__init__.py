"""How an action is declared, who may call it, and how it is run."""
