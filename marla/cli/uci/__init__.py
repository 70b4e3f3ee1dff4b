"""The Universal Chess Interface: `session` reads the commands, and `engine` carries them out in turn."""
