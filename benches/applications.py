"""Times six pure-Python packages from PyPI on the interpreter that runs this file; see docs/performance.md.

Prints the best time of five, or with a name only that application's, and then the peak memory.
"""
import argparse
import ast
import inspect
import json
import resource
import sys
import time
from typing import Callable

Job = Callable[[], object]
ROWS = [{"id": n, "name": f"<user {n}>", "tags": ["a", "b", str(n)], "score": n / 7} for n in range(1500)]


def jinja2() -> Job:
    from jinja2 import Environment

    source = """{% macro cell(x) %}<td>{{ x }}</td>{% endmacro %}{% for row in rows %}
    <tr class="{{ loop.cycle('odd', 'even') }}">{{ cell(row.name | title) }}{{ cell(row.tags | join(', ')) }}
    {% if row.score > 9 %}{{ cell(row.score | round(2)) }}{% endif %}</tr>{% endfor %}"""
    return lambda: Environment(autoescape=True).from_string(source).render(rows=ROWS)


def lark() -> Job:
    from lark import Lark

    grammar = """
    ?start: "{" [pair ("," pair)*] "}" | "[" [start ("," start)*] "]" | ESCAPED_STRING | SIGNED_NUMBER
    pair: ESCAPED_STRING ":" start
    %import common (ESCAPED_STRING, SIGNED_NUMBER, WS)
    %ignore WS
    """
    text = json.dumps(ROWS)
    return lambda: Lark(grammar, parser="lalr").parse(text)


def pyflakes() -> Job:
    from pyflakes.checker import Checker

    sources = [inspect.getsource(module) for module in (argparse, inspect)]
    return lambda: [Checker(ast.parse(source)) for source in sources]


def markdown() -> Job:
    from markdown import markdown

    part = "## Part {0}\n\nSome *text* with `code` and [a link](/{0}).\n\n- one\n- **two**\n\n"
    text = "".join(map(part.format, range(400)))
    return lambda: markdown(text)


def pygments() -> Job:
    from pygments import highlight
    from pygments.formatters import HtmlFormatter
    from pygments.lexers import PythonLexer

    source = inspect.getsource(argparse)
    return lambda: highlight(source, PythonLexer(), HtmlFormatter())


def sqlparse() -> Job:
    from sqlparse import format

    query = "select a.id, count(*) as n from a join b on a.id = b.id where b.x in (1, 2) group by a.id order by n;"
    return lambda: format(query * 60, reindent=True, keyword_case="upper")


def best_seconds(job: Job) -> float:
    times = []
    for _ in range(5):
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


for application in jinja2, lark, pyflakes, markdown, pygments, sqlparse:
    if sys.argv[1:] in ([], [application.__name__]):
        print(f"{application.__name__:10} {best_seconds(application()) * 1000:8.1f} ms")
print(f"{'peak':10} {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:8.1f} MiB")
