"""Fuzzing. A target takes a seeded Random and a scratch folder, makes up one input, and checks what comes of it."""
