"""Knows keys and passwords by their names and by their content, and environments by what is in them."""

import os
import re
from pathlib import Path

_BACKUP = re.compile(r"(~|\.(bak|backup|old|orig|save|copy|\d+))+$")
_PRIVATE_NAME = re.compile(
    r"""
      \.(ssh|aws|azure|gnupg|kube|docker|netrc|npmrc|pypirc|pgpass|htpasswd|envrc|secrets?) | _netrc
    | .*\.env | \.env[._-].* | env\.(local|dev|development|staging|prod|production)
    | id_(rsa|dsa|ecdsa|ed25519)[\w-]*
    | .*\.(key|p8|p12|pfx|pkcs12|pk8|ppk|pvk|snk|jks|jceks|bks|keystore|keychain(-db)?|kdbx?|gpg|mobileprovision)
    | (key|keystore|signing)\.properties
    | (client_secret|service[_-]?account|.*-adminsdk-).*\.json
    | (.*[._ -])?(secrets|credentials)\.py
    | (.*[._ -])?(secrets?|tokens?|credentials?|creds|passwords?|(api|access|private|secret)[_-]?keys?)
      (\.(txt|json|toml|ya?ml|ini|cfg|conf|xml|csv|properties))?
    """,
    re.VERBOSE,
)
_PRIVATE_FOLDER = re.compile(r"\..*|credentials")  # of those names: a game may have a folder of tokens or secrets
_KEY_STORE = re.compile(
    rb"""
      \xfe\xed\xfe\xed | \xce\xce\xce\xce\0\0\0 | \x03\xd9\xa2\x9a  # Java's two, and KeePass
    | \x30(\x82..|\x81.|[\x20-\x80])\x02\x01(\x03\x30|\x00\x30.\x06|\x00\x02[\x81\x82]|\x01\x04)  # PKCS 12, 8, 1; SEC 1
    """,
    re.VERBOSE | re.DOTALL,
)
_SECRETS = [  # each starts with plain letters, which makes the search quick
    re.compile(pattern)
    for pattern in (
        rb"BEGIN [A-Z0-9 ]{,30}PRIVATE KEY( BLOCK)? ?----",
        rb"PuTTY-User-Key-File-\d",
        rb"AGE-SECRET-KEY-1\w{50}",
        rb"AKIA(?<![\w+/]AKIA)[A-Z0-9]{16}(?![\w+/=])",  # and not by chance, in a model's base64
        rb"aws_secret_access_key\s*=\s*[\w+/]{20}",
        rb"gh[pousr]_[A-Za-z0-9]{36}",
        rb"github_pat_\w{40}",
        rb"glpat-[\w-]{20}",
        rb"pypi-Ag[\w-]{40}",
        rb"npm_[A-Za-z0-9]{36}",
        rb"xox[abprs]-\d[\w-]{20}",
        rb"sk_live_\w{20}",
        rb"sk-(ant|proj)-[\w-]{30}",
    )
]
_VARIABLE = re.compile(rb"""(API_KEY|SECRET|SECRET_KEY|TOKEN|PASSWORD)=["']?(?=[\w+/-]*\d)[\w+/-]{16}""")
_SEARCHED = 16 << 20  # bytes

_ENVIRONMENT_NAMES = ("node_modules", "site-packages", "dist-packages", "__pypackages__")
_ENVIRONMENT_MARKS = (
    *("pyvenv.cfg", "conda-meta", "bin/activate", "Scripts/activate.bat"),
    *(".package-lock.json", ".yarn-integrity", ".yarn-state.yml", ".modules.yaml", ".bin"),
)
_ENVIRONMENT_PARTS = ("pyvenv.cfg", "conda-meta", "bin", "include", "lib64", "share", "Scripts", "Include", "Lib")


def is_private(path: Path) -> bool:
    name = _BACKUP.sub("", path.name.lower())
    if path.is_dir():
        return bool(_PRIVATE_NAME.fullmatch(name) and _PRIVATE_FOLDER.fullmatch(name))
    if _PRIVATE_NAME.fullmatch(name):
        return True
    with path.open("rb") as file:
        data = file.read(_SEARCHED)
    if _KEY_STORE.match(data) or (name.endswith(".pem") and b"-----BEGIN CERTIFICATE-----" not in data):
        return True
    text = data.replace(b"\0", b"")  # PowerShell writes UTF-16
    in_a_shell_script = not name.endswith(".py") and _VARIABLE.search(text, 0, 1 << 16)  # such as one that uploads
    return bool(in_a_shell_script) or any(secret.search(text) for secret in _SECRETS)


def is_environment(path: Path) -> bool:
    """Or a part of one, where a project's own folder was made into one."""
    if path.name in _ENVIRONMENT_PARTS or (path.name == "lib" and any(path.glob("python3*"))):
        return _has(path.parent, "pyvenv.cfg", "conda-meta") or _has(path, *_ENVIRONMENT_MARKS)
    return path.name in _ENVIRONMENT_NAMES or _has(path, *_ENVIRONMENT_MARKS)


def _has(folder: Path, *names: str) -> bool:
    return any(os.path.lexists(folder / name) for name in names)
