"""One module for each command. Each has `register(commands)`, and imports what is slow only when it runs."""
