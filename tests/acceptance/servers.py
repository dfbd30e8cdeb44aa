"""Real servers on loopback, for tests and benchmarks. Each is a context manager, and is stopped by its process id."""

import contextlib
import http.server
import json
import os
import random
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import threading
import time
import urllib.error
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SEARCHED = os.pathsep.join((str(ROOT / "build/servers/bin"), os.environ["PATH"], "/usr/sbin"))
NGINX, MINIO, NOMAD = (shutil.which(name, path=SEARCHED) for name in ("nginx", "minio", "nomad"))


# These lie below the ports of outgoing connections, so none is taken before its server starts to listen.
UNUSED_PORTS = random.sample(range(20000, 32000), 12000)


def free_port():
    while True:
        port = UNUSED_PORTS.pop()
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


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


def make_certificate(folder, name):
    """Writes server.crt and server.key. The certificate is its own authority, and `name` is as in "IP:127.0.0.1"."""
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes",
                    "-subj", "/CN=test", "-addext", f"subjectAltName={name}", "-keyout", folder / "server.key",
                    "-out", folder / "server.crt"], check=True, capture_output=True)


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
            make_certificate(folder, "IP:127.0.0.1")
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


class FaultyCache(http.server.ThreadingHTTPServer):
    """Keeps objects in memory, as S3 or a plain HTTP cache, and fails whichever requests a test tells it to.

    `fault(method, path)` returns None for a normal answer. Otherwise it returns a status, a body and headers, or
    HANG or DROP for no answer. Like some real servers, this one ignores the header Range.
    """

    HANG, DROP = "hang", "drop"
    request_queue_size = 512

    class Handler(http.server.BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def answer(self):
            cache, sent = self.server, self.rfile.read(int(self.headers.get("Content-Length", 0)))
            with cache.lock:
                cache.requests.append((self.command, self.path, time.monotonic()))
                answer = cache.fault(self.command, self.path)
                if answer is None and self.command == "PUT":
                    cache.objects[self.path], answer = sent, (200, b"", {})
                elif answer is None:
                    found = cache.objects.get(self.path)
                    answer = s3_error(404, "NoSuchKey") if found is None else (200, found, {})
            if answer == cache.HANG:
                cache.closing.wait()
            if answer in (cache.HANG, cache.DROP):
                self.close_connection = True
                return
            status, body, headers = answer
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_PUT = answer

        def log_message(self, *_):
            pass

    def __init__(self):
        super().__init__(("127.0.0.1", 0), self.Handler)
        self.objects, self.requests, self.lock, self.closing = {}, [], threading.Lock(), threading.Event()
        self.mend()
        address = f"http://127.0.0.1:{self.server_port}"
        self.url, self.s3_url = f"{address}/studio/galley", "s3://studio/galley"
        self.env = {"AWS_ENDPOINT_URL": address, "AWS_REGION": "us-east-1", "AWS_ACCESS_KEY_ID": "tester",
                    "AWS_SECRET_ACCESS_KEY": "the/secret+key", "AWS_SESSION_TOKEN": "the-session-token"}
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, request, address):
        """galley hangs up on an answer that it has seen enough of, which is no error."""
        if not isinstance(sys.exception(), ConnectionError):
            super().handle_error(request, address)

    def mend(self):
        self.fault = lambda method, path: None

    def take_requests(self):
        """The method, path and time of each request since the last call."""
        with self.lock:
            requests, self.requests = self.requests, []
        return requests


def s3_error(status, code, elements="", headers=None):
    """An answer for FaultyCache, in the form of S3's errors."""
    body = f'<?xml version="1.0" encoding="UTF-8"?>\n<Error><Code>{code}</Code>{elements}</Error>'
    return status, body.encode(), headers or {}


class Minio(Server):
    def __init__(self, folder, region=""):
        port, self.url, self.files = free_port(), "s3://studio/galley", folder / "data/studio"
        self.files.mkdir(parents=True)
        self.env = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}", "AWS_ACCESS_KEY_ID": "tester", "AWS_SECRET_ACCESS_KEY": "the/secret+key"}
        super().__init__(folder, port, [MINIO, "server", "--quiet", "--config-dir", folder / "config", "--certs-dir", folder / "certs",
                                        "--address", f"127.0.0.1:{port}", "--console-address", f"127.0.0.1:{free_port()}", folder / "data"],
                         {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "MINIO_ROOT_USER": "tester", "MINIO_ROOT_PASSWORD": "the/secret+key",
                          "MINIO_SITE_REGION": region})

    def is_ready(self):
        return urllib.request.urlopen(f"http://127.0.0.1:{self.port}/minio/health/cluster", timeout=5).status == 200


class NomadAgent(Server):
    """The server, or with `server` a client of that one. Its defaults would call out, so each such is turned off.

    With `acl`, the server's `env` holds a management token. With `tls`, its certificate names only
    server.global.nomad, and it asks each caller for that same certificate.
    """

    def __init__(self, folder, name, server=None, acl=False, tls=False):
        folder = folder / name
        folder.mkdir()
        self.name, self.server, self.rpc, port = name, server or self, free_port(), free_port()
        self.env = {"NOMAD_ADDR": f"http://127.0.0.1:{port}"}
        self.acl, self.trust, security = acl, None, {"acl": {"enabled": acl, "token_min_expiration_ttl": "1s"}}
        if tls:
            make_certificate(folder, "DNS:server.global.nomad")
            certificate = str(folder / "server.crt")
            security["tls"] = {"http": True, "ca_file": certificate, "cert_file": certificate,
                               "key_file": str(folder / "server.key"), "verify_https_client": True}
            self.env = {"NOMAD_ADDR": f"https://127.0.0.1:{port}", "NOMAD_CACERT": certificate,
                        "NOMAD_TLS_SERVER_NAME": "server.global.nomad", "NOMAD_CLIENT_CERT": certificate,
                        "NOMAD_CLIENT_KEY": str(folder / "server.key")}
            self.trust = ssl.create_default_context(cafile=certificate)
            self.trust.check_hostname = False
            self.trust.load_cert_chain(certificate, folder / "server.key")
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
            "consul": dict.fromkeys(("auto_advertise", "server_auto_join", "client_auto_join"), False), **role, **security}))
        super().__init__(folder, port, [NOMAD, "agent", "-config", folder / "agent.json"])

    def __exit__(self, *_):
        """As root, a client mounts a folder for each task's secrets."""
        self.kill()
        for mount in Path("/proc/mounts").read_text().splitlines():
            if (place := Path(mount.split()[1])).is_relative_to(self.folder):
                subprocess.run(["umount", place], check=True)

    def get(self, path, token=None):
        request = urllib.request.Request(f"{self.env['NOMAD_ADDR']}/v1/{path}",
                                         headers={"X-Nomad-Token": token or self.env.get("NOMAD_TOKEN", "")})
        with urllib.request.urlopen(request, timeout=10, context=self.trust) as answer:
            return json.load(answer)

    def is_denied(self, token):
        try:
            self.get("jobs", token)
        except urllib.error.HTTPError as error:
            with error:
                return error.code == 403
        return False

    def __enter__(self):
        super().__enter__()
        if self.acl and self.server is self:
            self.env["NOMAD_TOKEN"] = json.loads(self.command("acl", "bootstrap", "-json"))["SecretID"]
        return self

    def is_ready(self):
        if self.server is self:
            return self.get("status/leader")
        return any(node["Name"] == self.name and node["Status"] == "ready" for node in self.server.get("nodes"))

    def command(self, *arguments):
        env = {**os.environ, **self.env, "CHECKPOINT_DISABLE": "1"}
        return subprocess.run([NOMAD, *arguments], env=env, check=True, capture_output=True).stdout

    def make_token(self, name, policy, *flags):
        """Applies the text of a policy, and returns the secret of a new token that has it."""
        (file := self.folder / f"{name}.hcl").write_text(policy)
        self.command("acl", "policy", "apply", name, file)
        return json.loads(self.command("acl", "token", "create", "-json", "-policy", name, *flags))["SecretID"]

    def register(self, galley, cache):
        """The job file that ships, with one batch at a time on each client."""
        variables = {"galley": galley, "cache": cache, "threads": 1, "cpu": 1000, "memory": 2048}
        self.command("job", "run", *(f"-var={name}={value}" for name, value in variables.items()), ROOT / "deploy/galley.nomad.hcl")


@contextlib.contextmanager
def nomad_cluster(folder):
    """A server, and its two clients."""
    with NomadAgent(folder, "server") as server, NomadAgent(folder, "one", server) as one, NomadAgent(folder, "two", server) as two:
        yield server, (one, two)
