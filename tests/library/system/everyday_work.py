"""Processes, coroutines, the profiler and the debugger."""
import asyncio
import cProfile
import io
import multiprocessing
import pdb
import pstats
import subprocess
import sys


def square(n):
    return n * n


async def later(n):
    await asyncio.sleep(0)
    return n


async def gathered():
    child = await asyncio.create_subprocess_exec(sys.executable, "-Ic", "print(6 * 7)", stdout=subprocess.PIPE)
    return await asyncio.gather(later(1), later(2), child.stdout.read(), child.wait())


if __name__ == "__main__":
    for method in ["fork", "spawn"]:
        with multiprocessing.get_context(method).Pool(2) as pool:
            print(pool.map(square, range(5)))
    print(asyncio.run(gathered()))

    profile = cProfile.Profile()
    profile.runcall(lambda: [square(n) for n in range(7)])
    print({place[2]: counts[0] for place, counts in sorted(pstats.Stats(profile).stats.items())})

    replies = io.StringIO()
    debugger = pdb.Pdb(stdin=io.StringIO("p n\nn = 5\nreturn\nretval\ncontinue\n"), stdout=replies, readrc=False)
    debugger.use_rawinput = False
    print(debugger.runcall(square, 3), [line for line in replies.getvalue().splitlines() if "(Pdb)" in line])
