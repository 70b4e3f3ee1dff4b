"""The compiled core, which runs without the GIL. The modules here present board/ and machine/ to Python."""
