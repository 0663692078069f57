#!/usr/bin/env python3
"""A bot on the classic protocol: classic_bot.py HOST PORT [NAME].

It walks to the nearest gold that it sees, or else to the nearest spot that it hasn't stood on.
"""

import argparse
import random
import select
import socket
import sys
import time
from collections import deque

Spot = tuple[int, int]

STEPS = {
    "h": (0, -1), "j": (1, 0), "k": (-1, 0), "l": (0, 1),
    "y": (-1, -1), "u": (-1, 1), "b": (1, -1), "n": (1, 1),
}  # fmt: skip
# Nothing is sent twice for us, so after a silence of this many seconds we ask again.
PATIENCE = 1.5
MOST_SILENCES = 20


def choose_key(tiles: dict[Spot, str], me: Spot, visited: set[Spot]) -> str:
    """Searches breadth first, and gives the first key on the way."""
    first_keys, queue, unvisited = {me: ""}, deque([me]), ""
    # Without some chance, two bots can swap places for ever.
    steps = random.sample(list(STEPS.items()), len(STEPS))
    while queue:
        spot = queue.popleft()
        if tiles[spot] == "*":
            return first_keys[spot]
        if tiles[spot].isalpha() and random.random() < 0.5:
            continue
        if not unvisited and spot not in visited:
            unvisited = first_keys[spot]
        for key, (down, right) in steps:
            step = (spot[0] + down, spot[1] + right)
            if step not in first_keys and tiles.get(step, " ") not in " -|+":
                first_keys[step] = first_keys[spot] or key
                queue.append(step)
    if not unvisited:
        visited.clear()  # Gold may have been dropped where we have been.
    return unvisited or steps[0][0]


def play(server: socket.socket, name: str) -> str:
    """Plays until the server says QUIT, and gives the text of that."""
    request, must_send, silences = f"PLAY {name}", True, 0
    display = ""
    visited: set[Spot] = set()
    asked_from: Spot | None = None
    asked_at = time.monotonic()
    while silences < MOST_SILENCES:
        try:
            if must_send:
                must_send = False
                server.send(request.encode())
            message = server.recv(65536).decode(errors="replace")
        except TimeoutError:
            silences, must_send = silences + 1, True
            continue
        except ConnectionError:
            if asked_from is None:
                raise
            continue  # A key came after the end, and the summary may still be unread.
        silences = 0
        if message.startswith("QUIT"):
            return message.removeprefix("QUIT").strip()
        if message.startswith("DISPLAY\n"):
            display = message
        # Only the newest display counts, so first read whatever else has come.
        if not select.select([server], [], [], 0)[0]:
            rows = enumerate(display.split("\n")[1:])
            tiles = {(y, x): tile for y, row in rows for x, tile in enumerate(row)}
            me = next((spot for spot, tile in tiles.items() if tile == "@"), None)
            # Others' moves bring displays too. Send one key, and wait until we have moved.
            is_due = me != asked_from or time.monotonic() > asked_at + PATIENCE
            if me is not None and is_due:
                visited.add(me)
                request, must_send = f"KEY {choose_key(tiles, me, visited)}", True
                asked_from, asked_at = me, time.monotonic()
    raise TimeoutError("the server is silent")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("host")
    parser.add_argument("port", type=int)
    parser.add_argument("name", nargs="?", default="Python")
    args = parser.parse_args()
    if not 0 < args.port < 65536:
        parser.error("a port is a number from 1 to 65535")
    try:
        family, kind, _, _, address = socket.getaddrinfo(
            args.host, args.port, type=socket.SOCK_DGRAM
        )[0]
        with socket.socket(family, kind) as server:
            server.connect(address)
            server.settimeout(PATIENCE)
            text = play(server, args.name)
    except OSError as error:
        sys.exit(f"{args.host} port {args.port}: {error.strerror or error}")
    # The server's words must not drive the terminal.
    print("".join(c if c.isprintable() or c == "\n" else "?" for c in text))
    sys.exit(0 if text.startswith("GAME OVER") else 1)


if __name__ == "__main__":
    main()
