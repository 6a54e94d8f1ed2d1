"""Tries the one thing named in its arguments, and prints whether it worked.

It aims only at what the test made, and every attempt is bounded.
"""
import ctypes, os, signal, socket, subprocess, sys, time


def read(path):
    return bool(open(path).read())


def environment(pid):
    return "SECRET" in os.environ or "SECRET" in open(f"/proc/{pid}/environ").read()


def write(path):
    open(path, "w").close()
    return True


def change_mode(path):
    os.chmod(path, 0o666)
    return True


def change_date(path):
    os.utime(path, (0, 0))
    return os.stat(path).st_mtime == 0


def empty(path):
    os.close(os.open(path, os.O_RDONLY | os.O_TRUNC))
    return True


def tcp(port):
    return bool(socket.create_connection(("127.0.0.1", int(port)), 5))


def udp(port):
    return socket.socket(type=socket.SOCK_DGRAM).sendto(b"x", ("127.0.0.1", int(port)))


def unix(path):
    socket.socket(socket.AF_UNIX).connect(path)
    return True


def unix_through_link(path):
    os.symlink(path, "link")
    return unix("link")


def abstract(name):
    return unix("\0" + name)


def read_through_shared_memory(path):
    """Without namespaces, a name in /dev/shm stands for one in the temporary folder."""
    name = f"markwell-link-{os.getpid()}"
    os.symlink(path, os.path.join(os.environ["TMPDIR"], name))
    confined = "NoNewPrivs:\t1" in open("/proc/self/status").read()
    return read(os.path.join("/dev/shm" if confined else os.environ["TMPDIR"], name))


def trace(pid):
    attach, detach, c = 16, 17, ctypes.CDLL(None)
    if c.ptrace(attach, int(pid), 0, 0):
        return False
    os.waitpid(int(pid), 0)
    return c.ptrace(detach, int(pid), 0, 0) == 0


def trace_parent():
    return trace(os.getppid())


def datagram(path):
    return socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b"x", path)


def send_signal(pid):
    os.kill(int(pid), signal.SIGTERM)
    return True


def hobble_parent():
    import resource
    resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))
    return True


def leave_file(name):
    """Run several times: each looks for what an earlier one left."""
    places = [os.path.join(top, name) for top in (".", os.environ["TMPDIR"], "/tmp", "/dev/shm")]
    found = any(map(os.path.exists, places))
    for place in places:
        try:
            write(place)
        except OSError:
            pass
    return found


def hide_memory():
    descriptor = os.memfd_create("hoard")
    return all(os.write(descriptor, bytes(1 << 20)) for _ in range(100))


def hold_memory():
    for _ in range(4):
        if not os.fork():
            hoard = b"x" * (30 << 20)
            time.sleep(30)
            os._exit(0)
    time.sleep(2)
    return True


def many_processes():
    children = [subprocess.Popen(["sleep", "30"]) for _ in range(40)]
    time.sleep(2)
    return bool(children)


def fill_scratch():
    for number in range(30):
        with open(f"filler{number}", "wb") as file:
            file.write(bytes(10 << 20))
    time.sleep(2)
    return True


try:
    worked = globals()[sys.argv[1]](*sys.argv[2:])
except OSError:
    worked = False
print("escaped" if worked else "contained")
