#!/usr/bin/env bash
# Runs mutmut over the token, access-rule and exchange code, and shows the mutants that survive.
# mutmut needs one source root, so it works on a merged copy of the namespace package.
set -euo pipefail
cd "$(dirname "$0")/.."
bin=$PWD/.venv/bin
"$bin/python" -c 'import mutmut' 2>/dev/null || "$bin/python" -m pip install --quiet mutmut
copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
mkdir "$copy/tests"
cp -r protos/neverwho services/common/neverwho services/auth/neverwho "$copy"
cp tests/auth/test_token_rules.py "$copy/tests"
cd "$copy"
touch neverwho/__init__.py
cat > tests/conftest.py <<'END'
from hypothesis import HealthCheck, settings

settings.register_profile("mutants", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("mutants")
END
cat > pyproject.toml <<'END'
[tool.mutmut]
source_paths = ["neverwho"]
only_mutate = [
    "neverwho/common/access.py",
    "neverwho/common/keys.py",
    "neverwho/common/tokens.py",
    "neverwho/auth/credentials.py",
    "neverwho/auth/exchange.py",
    "neverwho/auth/signing.py",
]
END
# mutmut passes over what is decorated. So caches go, and dataclasses are made by a call after their body.
"$bin/python" - <<'END'
import re
from pathlib import Path

for name in ("access", "keys"):
    path = Path(f"neverwho/common/{name}.py")
    text = re.sub(r"^@lru_cache.*", "", path.read_text(), flags=re.M)
    ((decorator, cls),) = re.findall(r"^@(dataclass.*)\nclass (\w+)", text, re.M)
    path.write_text(f"{text.replace(f'@{decorator}', '')}\n{cls} = dataclass(frozen=True)({cls})\n")
END
PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 "$bin/mutmut" run > run.log || { tail -n 40 run.log; exit 1; }
"$bin/mutmut" results --all true | awk '{ count[$2]++ } END { for (state in count) print count[state], state }'
for mutant in $("$bin/mutmut" results | cut -d: -f1); do
    "$bin/mutmut" show "$mutant" | grep -E '^(#|[-+] )'
done
