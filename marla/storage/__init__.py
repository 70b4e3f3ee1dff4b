"""Files on disk: reading text as people save it, and writing it so that nothing is lost."""
