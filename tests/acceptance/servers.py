"""Real servers on loopback, for tests and benchmarks. Each is a context manager, and is stopped by its process id."""

import contextlib
import json
import os
import shutil
import signal
import socket
import subprocess
import time
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCHED = os.pathsep.join((str(ROOT / "build/servers/bin"), os.environ["PATH"], "/usr/sbin"))
NGINX, MINIO, NOMAD = (shutil.which(name, path=SEARCHED) for name in ("nginx", "minio", "nomad"))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while True:
        with contextlib.suppress(OSError):
            if found := condition():
                return found
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.02)


def descendants(pid):
    """Nomad's tasks leave its process group."""
    children = []
    for task in Path(f"/proc/{pid}/task").glob("*"):
        with contextlib.suppress(OSError):
            children += map(int, (task / "children").read_text().split())
    return [each for child in children for each in (child, *descendants(child))]


class Server:
    def __init__(self, folder, port, command, env=None):
        self.folder, self.port = folder, port
        with open(folder / "output.log", "wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env={**os.environ, **(env or {})})

    def __enter__(self):
        try:
            wait_until(self.is_ready, f"{self.process.args[0]} did not start")
        except TimeoutError as error:
            self.kill()
            raise TimeoutError(f"{error}: {(self.folder / 'output.log').read_text()[-2000:]}") from None
        return self

    def __exit__(self, *_):
        self.kill()

    def is_ready(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    def kill(self):
        if self.process.poll() is None:
            for pid in (self.process.pid, *descendants(self.process.pid)):
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
        self.process.wait()


class Nginx(Server):
    """WebDAV on `folder`/files. `lines` go in its location, and `delay` is seconds to add to each request."""

    def __init__(self, folder, lines="", delay=0, tls=False, files=None):
        port, self.files = free_port(), files or folder / "files"
        self.files.mkdir(exist_ok=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{port}/cache"
        self.certificate = folder / "server.crt"
        if tls:
            subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", "-subj", "/CN=cache",
                            "-addext", "subjectAltName=IP:127.0.0.1", "-keyout", folder / "server.key", "-out", self.certificate],
                           check=True, capture_output=True)
        temporaries = "".join(f"{name}_temp_path {folder};" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        (folder / "nginx.conf").write_text(f"""
            load_module /usr/lib/nginx/modules/ngx_http_echo_module.so;
            daemon off; master_process off; pid {folder}/pid;
            events {{ worker_connections 1000; }}
            http {{
              {temporaries}
              log_format brief '$request_method $status $uri $connection'; access_log {folder}/requests.log brief;
              server {{
                listen 127.0.0.1:{port} {f"ssl; ssl_certificate {self.certificate}; ssl_certificate_key {folder}/server.key" if tls else ""};
                root {self.files}; client_max_body_size 0; log_not_found off; sendfile on;
                location = /delay {{ internal; echo_sleep {delay}; echo; }}
                location / {{ dav_methods PUT DELETE; create_full_put_path on; {"auth_request /delay;" if delay else ""} {lines} }}
              }}
            }}""")
        super().__init__(folder, port, [NGINX, "-e", folder / "errors.log", "-c", folder / "nginx.conf"])

    def take_requests(self):
        """The method, status, path and connection of each since the last call."""
        log = self.folder / "requests.log"
        requests = [line.split() for line in log.read_text().splitlines()]
        log.write_text("")
        return requests


class Minio(Server):
    def __init__(self, folder):
        port, self.url, self.files = free_port(), "s3://studio/galley", folder / "data/studio"
        self.files.mkdir(parents=True)
        self.env = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "the/secret+key"}
        super().__init__(folder, port, [MINIO, "server", "--quiet", "--config-dir", folder / "config", "--certs-dir", folder / "certs",
                                        "--address", f"127.0.0.1:{port}", "--console-address", f"127.0.0.1:{free_port()}", folder / "data"],
                         {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": "the/secret+key"})

    def is_ready(self):
        return urllib.request.urlopen(f"http://127.0.0.1:{self.port}/minio/health/cluster", timeout=5).status == 200


class NomadAgent(Server):
    """The server, or with `server` a client of that one. Its defaults would call out, so each such is turned off."""

    def __init__(self, folder, name, server=None):
        folder = folder / name
        folder.mkdir()
        self.name, self.server, self.rpc, port = name, server or self, free_port(), free_port()
        self.env = {"NOMAD_ADDR": f"http://127.0.0.1:{port}"}
        role = {"server": {"enabled": True, "bootstrap_expect": 1, "min_heartbeat_ttl": "2s", "heartbeat_grace": "8s"}} if server is None else {
            "client": {"enabled": True, "servers": [f"127.0.0.1:{server.rpc}"], "network_interface": "lo", "cpu_total_compute": 1000,
                       "memory_total_mb": 4096, "options": {
                           "driver.allowlist": "raw_exec", "fingerprint.allowlist": "arch,cpu,host,memory,network,nomad,signal,storage",
                           "fingerprint.denylist": "env_aws,env_gce,env_azure,env_digitalocean,consul,vault"}},
            "plugin": [{"raw_exec": {"config": {"enabled": True}}}]}
        (folder / "agent.json").write_text(json.dumps({
            "name": name, "data_dir": str(folder / "data"), "bind_addr": "127.0.0.1", "log_level": "WARN",
            "advertise": dict.fromkeys(("http", "rpc", "serf"), "127.0.0.1"), "ports": {"http": port, "rpc": self.rpc, "serf": free_port()},
            "disable_update_check": True, "disable_anonymous_signature": True,
            "consul": dict.fromkeys(("auto_advertise", "server_auto_join", "client_auto_join"), False), **role}))
        super().__init__(folder, port, [NOMAD, "agent", "-config", folder / "agent.json"])

    def __exit__(self, *_):
        """As root, a client mounts a folder for each task's secrets."""
        self.kill()
        for mount in Path("/proc/mounts").read_text().splitlines():
            if (place := Path(mount.split()[1])).is_relative_to(self.folder):
                subprocess.run(["umount", place], check=True)

    def get(self, path):
        return json.load(urllib.request.urlopen(f"{self.env['NOMAD_ADDR']}/v1/{path}", timeout=10))

    def is_ready(self):
        if self.server is self:
            return self.get("status/leader")
        return any(node["Name"] == self.name and node["Status"] == "ready" for node in self.server.get("nodes"))

    def command(self, *arguments):
        subprocess.run([NOMAD, *arguments], env={**os.environ, **self.env, "CHECKPOINT_DISABLE": "1"}, check=True, capture_output=True)

    def register(self, galley, cache):
        """The job file that ships, with one batch at a time on each client."""
        variables = {"galley": galley, "cache": cache, "threads": 1, "cpu": 1000, "memory": 2048}
        self.command("job", "run", *(f"-var={name}={value}" for name, value in variables.items()), ROOT / "deploy/galley.nomad.hcl")


@contextlib.contextmanager
def nomad_cluster(folder):
    """A server, and its two clients."""
    with NomadAgent(folder, "server") as server, NomadAgent(folder, "one", server) as one, NomadAgent(folder, "two", server) as two:
        yield server, (one, two)
