"""Pronouns, default sides, and which definition each adjective stands for."""
