"""A Harbour sender."""

MAX_RETRIES = 3
RECEIPT_TIMEOUT_MS = 250


def send(link, message):
    for _ in range(1 + MAX_RETRIES):
        link.write(message)
        if link.receipt(message.id, RECEIPT_TIMEOUT_MS):
            return True
    return False
