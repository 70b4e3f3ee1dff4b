"""Ways to spoil a sample."""

NUMBERS = ["0", "-1", "9", "255", "65536", "2147483648", "-9223372036854775809", "1e999", "nan", "inf", "9" * 5000]
STRANGE = ["\0", "\x1b[2J", "\r", "\n\n", "\t", "\ufeff", "\xa0", "½", "…", "²", "٣", "İ", "ß", "😀", "\\", '"', "'"]


def mutate(chance, sample, words=()):
    """Edits text or bytes in a few places. `words` are pieces of the format, which get further than noise does."""
    for _ in range(chance.choice([1, 1, 2, 3, 8])):
        start = chance.randint(0, len(sample))
        end = start + chance.choice([0, 0, 1, 1, 2, 5, 30, len(sample)])
        sample = sample[:start] + _replacement(chance, sample, sample[start:end], words) + sample[end:]
    return sample


def mutate_words(chance, text, words=()):
    """Edits whole words."""
    parts = text.split(" ")
    for _ in range(chance.choice([1, 1, 2, 4])):
        start = chance.randint(0, len(parts))
        choices = chance.choice([words or parts, words or parts, parts, NUMBERS]) or [""]
        parts[start : start + chance.randint(0, 1)] = chance.choices(choices, k=chance.choice([0, 1, 1, 1, 2]))
    return " ".join(parts)


def flip_bits(chance, data):
    flipped = bytearray(data)
    for _ in range(chance.choice([0, 1, 1, 4]) if data else 0):
        flipped[chance.randrange(len(data))] ^= 1 << chance.randrange(8)
    return bytes(flipped)


def _replacement(chance, sample, old, words):
    kind = chance.randrange(6)
    if kind == 0:
        return old[:0]
    if kind == 1:
        return old[:30] * chance.choice([2, 3, 60, 300])
    if kind == 2:
        start = chance.randint(0, len(sample))
        return sample[start : start + chance.choice([1, 4, 40])]
    if kind == 3:
        return chance.randbytes(chance.randint(1, 4)) if isinstance(sample, bytes) else chr(chance.randrange(128))
    word = chance.choice(chance.choice([words or STRANGE, words or NUMBERS, STRANGE, NUMBERS]))
    return word.encode() if isinstance(sample, bytes) else word
