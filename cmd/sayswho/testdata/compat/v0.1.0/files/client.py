# A client.
import time

MAX_RETRIES = 3
PAUSE_MS = 500

def send(message):
    time.sleep(PAUSE_MS / 1000)
