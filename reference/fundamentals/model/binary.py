"""The model answer to question 2, in a form that can be run. The sign is the first bit."""


def extend(bits: str, length: int) -> str:
    """The same number, written with `length` bits."""
    while len(bits) < length:
        bits = bits[0] + bits
    return bits


def add(a: str, b: str) -> str:
    """The sum, as long as the longer number, or one bit longer if it overflows."""
    length = max(len(a), len(b)) + 1
    result = ""
    carry = 0
    for x, y in zip(reversed(extend(a, length)), reversed(extend(b, length))):
        total = int(x) + int(y) + carry
        result = str(total % 2) + result
        carry = total // 2
    return result[1:] if result[0] == result[1] else result
