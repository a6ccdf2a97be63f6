"""Files that hold secrets, and files that only look so. Tokens are put together here, so no file holds one."""

import base64
import random
import string

_chance = random.Random(1)


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(_chance.choices(alphabet, k=length))


def _encoded(text):
    return base64.urlsafe_b64encode(text.encode()).decode().rstrip("=")


TOKENS = [
    "gh" + "p_" + noise(36),
    "github_" + "pat_" + noise(22) + "_" + noise(59),
    "gl" + "pat-" + noise(20),
    "AK" + "IA" + noise(16, string.ascii_uppercase),
    "xo" + f"xb-{noise(12, string.digits)}-{noise(24)}",
    "sk_" + "live_" + noise(24),
    "sk-" + "proj-" + noise(48),
    "sk-" + "ant-api03-" + noise(95),
    "AI" + "za" + noise(35),
    "np" + "m_" + noise(36),
    "SG" + f".{noise(22)}.{noise(43)}",
    "hv" + "s." + noise(24),
    "sh" + "k_" + noise(43),
    ".".join([_encoded('{"alg":"HS256"}'), _encoded('{"sub":"somebody"}'), noise(43)]),
]

# In each file, `WORD` stands for a password that a person chose and `RANDOM` for a generated key. `shown` must stay.
WORD, RANDOM = "swordfish", noise(32)
_SECRET_FILES = {
    ".env~": "shown=WORD\n",
    "#.env.local#": "shown=WORD\n",
    ".env_prod": "export shown='WORD'\nRANDOM=\n",
    ".dev.vars": "shown=WORD # WORD\n",
    "deploy/app.env.production": "shown=WORD\n",
    "prod.tfvars": 'shown = "WORD"\nusers = {\n  bob = "WORD"\n}\nlist = [\n  "WORD",\n]\ntext = <<EOT\nWORD=1\nEOT\n',
    "terraform.tfstate.1700000000.backup": '{"shown": {"value": "WORD", "all": ["WORD", 7, null]}}',
    "state.json": '{\n "version": 4,\n "terraform_version": "1.9",\n "shown": "WORD"\n}',
    "secrets.prod.yaml": "db:\n  shown: WORD # WORD\n  text: |\n    WORD: 1\n  list:\n  - WORD\n  - a: {b: WORD}\n",
    "config/secrets.yml.bak": 'a: "one\n  WORD: two"\n# WORD\nshown: WORD\n',
    ".streamlit/secrets.toml": '[shown]\na = """\nWORD = 1\n"""\nb = ["WORD"]\n',
    "app-secrets.properties": "shown: WORD\nb=one\\\nWORD=1\n",
    "res/secrets.xml": '<r><string name="shown">WORD</string><a value="WORD"/><!-- WORD --></r>',
    "kubeconfig.yaml": "kind: Config\nusers:\n- name: a\n  user:\n    shown: WORD\n",
    ".mcp.json": '{"mcpServers": {"shown": {"args": ["--key", "WORD"], "env": {"A": "WORD"}}}}',
    "secrets/db_password.txt": "WORD\n",
    "secrets/smtp.prod": "WORD",
    "secrets/db.json": '{"shown": "WORD"}',
    ".secrets/token": "WORD=1\n",
    ".vault-token": "WORD",
    "deploy/api_token.txt": "WORD\n",
    "admin_accessKeys.csv": "Access key ID,Secret access key\nWORD,WORD\n",
    "k8s/all.yaml": "kind: ConfigMap\ndata:\n  a: shown\n---\n"
    "data:\n  a: WORD\nstringData:\n  b: |\n    WORD: 1\nkind: Secret\n",
    "k8s/list.yaml": "items:\n- kind: Secret\n  data: {a: WORD}\n  type: shown\n",
    "k8s/db.json": '{"kind": "Secret", "data": {"a": "WORD"}, "type": "shown"}',
    "kustomization.yaml": "secretGenerator:\n- name: shown\n  literals:\n  - a=WORD\n",
    "compose.yaml": "shown:\n  DB_PASSWORD: WORD\n  other:\n  - JWT_SECRET=WORD\n  - {password: WORD}\n",
    "k8s/pod.yaml": "env:\n- name: DB_PASSWORD\n  value: WORD\n- name: A\n  value: shown\n",
    "values.yaml": "password: |\n  WORD\nuser: shown\nclient-key-data: RANDOM\n",
    "application.properties": "db.user=shown\ndb.password=#WORD\n",
    "appsettings.json": '{"Db": "Server=shown;Password=WORD;", "ApiKey": "WORD", "token": "RANDOM"}',
    "settings.xml": "<server><id>shown</id><password>WORD</password></server>",
    "web.config": '<add key="SmtpPassword" value="WORD"/><add key="Host" value="shown"/>',
    "redis.conf": "bind shown\nrequirepass WORD\n",
    "Dockerfile": "FROM shown\nENV API_KEY=WORD\nENV DB_PASSWORD WORD1\n",
    "deploy.sh": 'export PGPASSWORD=WORD\ncurl -H "Authorization: Bearer RANDOM" shown\n',
    "settings.py": 'SECRET_KEY = "django-insecure-$RANDOM"\nDB = {"USER": "shown", "PASSWORD": "WORD1"}\n',
    "env.py": 'KEY = os.getenv("API_KEY", "RANDOM")  # shown\n',
    "db.js": 'const url = "postgres://app:WORD@shown/db", other = `redis://:a/WORD#@WORD?@shown.net:1`;\n',
    "hosts.txt": "redis://:WORD@a.net:1,redis://:WORD@shown.net:1",
    "db.tf": 'resource "db" "shown" {\n  password = "WORD"\n}\n',
    "secrets/keyfile": "WORD",
    ".github_token": "WORD",
    "k8s/secret.yaml": "kind: Secret\nmetadata:\n  name: shown\ndata:\n  name: WORD\n  kind: WORD\n",
    "app.ini": "[shown]\npassword = grün WORD ; why\n",
    "wp-config.php": "<?php\ndefine('DB_PASSWORD', 'WORD');\ndefine('AUTH_KEY', '}a RANDOM'); // shown\n",
    "db.go": 'package db\n\nvar shown = "app:WORD@tcp(db:3306)/app"\n',
    "README.md": "Post to https://hooks.slack.com/" + "services/T1/B1/RANDOM or https://RANDOM@shown.net/1\n",
    "users.sql": "CREATE ROLE shown WITH PASSWORD 'WORD';\n",
}
SECRET_FILES = {path: text.replace("WORD", "\0").replace("PASS\0", "PASSWORD") for path, text in _SECRET_FILES.items()}
SECRET_FILES = {path: text.replace("\0", WORD).replace("RANDOM", RANDOM) for path, text in SECRET_FILES.items()}

ORDINARY_FILES = {
    "secrets/vault.py": 'def read(name):\n    return STORE["password"]\n',
    "pkg/secrets/Store.hs": "module Store where\n",
    "packages/secrets/package.json": '{"name": "secrets", "scripts": {"reset-password": "node reset.js"}}',
    "secrets/README.md": "Put one secret in each file.\n",
    "secrets/rotate": "#!/bin/sh\nvault rotate\n",
    "docs/token.txt": "A token is what the lexer yields.\n",
    "locales/de.json": '{"password": "Passwort"}',
    ".github/workflows/ci.yml": "permissions:\n  id-token: write\nenv:\n  API_KEY: ${{ secrets.API_KEY }}\n",
    "chart/values.yaml": 'existingSecret: db-login\npassword: ""\nsecret: tls-cert\napiKey: changeme\n',
    "chart/templates/login.yaml": "kind: Secret\ndata:\n  password: {{ .Values.password | b64enc }}\n",
    "role.yaml": "kind: Gateway\nrefs:\n  - kind: Secret\ndata:\n  a: b\n",
    "compose.yml": "a: postgres://postgres:postgres@db/app\nDB_PASSWORD: ${DB_PASSWORD:?}\nsecret: /run/secrets/db\n",
    "main.tf": 'resource "db" "a" {\n  password = var.db_password\n  api_key = local.key\n}\n',
    "urls.py": 'A = f"postgres://{user}:{password}@{host}/db"\nB = "http://localhost:3000/@me"\nC = "a://%s:%s@b"\n',
    "forms.ts": 'const RESET_PASSWORD = "auth/resetPassword", labels = { password: "Your password" };\n',
    "lexer.go": 'package lexer\n\nconst token = "Utf8StringLiteralExpression"\n',
    "tests/test_login.py": 'client.login(password="hunter2")\n',
    "secret-scanning.yml": "paths: [src]\n",
    "lang/en/passwords.json": '{"reset": "Done"}',
    "fields.py": 'FIELD_PASSWORD = "j_password"\nENV_API_KEY = "SHOP_API_KEY"\n',
    "empty.yaml": "db:\n  password: |\n  user: bob\n",
    "spinner.css": ".sk-fading-circle-with-a-long-name-of-many-words { top: 0 }\n",
}
