"""Text in any encoding, atomic writes, locks and the user's folders."""
