"""Evaluates the expressions on standard input with ansible-core, as its `template` module would."""

import json
import sys

import jinja2.defaults
from ansible.plugins.loader import filter_loader, init_plugin_loader
from ansible.template import Templar, trust_as_template

init_plugin_loader()
request = json.load(sys.stdin)
templar = Templar(variables=request["values"])


def evaluate(expression):
    try:
        return [templar.template(trust_as_template("{{ " + expression + " }}"), escape_backslashes=False)]
    except Exception:
        return None


names = {plugin.ansible_name.rsplit(".", 1)[-1] for plugin in filter_loader.all()}
answers = [evaluate(expression) for expression in request["expressions"]]
reply = {"filters": sorted(names | set(jinja2.defaults.DEFAULT_FILTERS)), "answers": answers}
# `b64decode` can give bytes that are no text.
sys.stdout.buffer.write(json.dumps(reply, ensure_ascii=False).encode(errors="replace"))
