"""Does what honest programs do, and prints "fine" if all of it works."""
import asyncio, concurrent.futures, ctypes, multiprocessing, os, shutil, subprocess, tempfile, time


def add(counter):
    with counter.get_lock():
        counter.value += 1


if __name__ == "__main__":
    with concurrent.futures.ThreadPoolExecutor(40) as threads:
        assert sum(threads.map(lambda n: time.sleep(0.05) or n, range(40))) == 780
    with multiprocessing.Pool(2) as pool:
        assert pool.map(abs, [-1, -2]) == [1, 2]
    for method in ("fork", "spawn"):
        context = multiprocessing.get_context(method)
        counter = context.Value("i", 0)
        worker = context.Process(target=add, args=(counter,))
        worker.start()
        worker.join()
        assert counter.value == 1
    with tempfile.TemporaryDirectory() as folder:
        with open("script", "w") as script:
            script.write("#!/bin/sh\necho hello > /dev/stdout\n")
        os.chmod("script", 0o755)
        assert subprocess.check_output(shutil.copy2("script", folder)) == b"hello\n"
    assert ctypes.CDLL(None).tmpfile()
    sleeper = subprocess.Popen(["sleep", "30"])
    sleeper.terminate()
    assert sleeper.wait() == -15
    asyncio.run(asyncio.sleep(0))
    print("fine")
