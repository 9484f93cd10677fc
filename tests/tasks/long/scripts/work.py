"""Imports, threads, exceptions, patterns and long numbers, without end."""
import json
import re
import threading


def work():
    text = json.dumps({str(n): [n ** 40, n / 7] for n in range(200)})
    try:
        sorted(json.loads(text), key=lambda n: 1 / (199 - int(n)))
    except ZeroDivisionError:
        re.sub(r"(\d)\1+", lambda found: found[1], text)


while True:
    thread = threading.Thread(target=work)
    thread.start()
    work()
    thread.join()
