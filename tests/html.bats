#!/usr/bin/env bats
# The HTML report: its parts, that it needs nothing else, and that a program's text stays text.

load helpers

PAGE=$SCRATCH/report.html

# page [OPTIONS] CMD...: `shadow-os test`, with the page as its report.
page() {
    shadow test --headless --report "$PAGE" "$@"
}

# Every tag is closed, and is one that can neither run nor load anything. So is every attribute.
assert_inert() {
    python3 -IS - "$PAGE" <<'PYTHON'
import html.parser, re, sys

TAGS = """html head meta title style body main header nav section footer h1 h2 h3 p a b i span div
    code details summary ul ol li dl dt dd table tr th td""".split()
VALUES = {
    "class": "[a-z ]+", "id": "[a-z]+", "href": "#[a-z]+", "open": "", "tabindex": "0",
    "style": "((left|width):[0-9.]+%;?)+", "lang": "en", "charset": "utf-8", "name": "viewport",
    "http-equiv": "Content-Security-Policy", "content": "(default-src 'none';|width=).*",
}
unclosed, ids, links = [], set(), set()

class Checker(html.parser.HTMLParser):
    def handle_starttag(self, tag, attributes):
        assert tag in TAGS, tag
        for name, value in attributes:
            assert re.fullmatch(VALUES[name], value or ""), (name, value)
            if name in ("id", "href"):
                (ids if name == "id" else links).add(value.lstrip("#"))
        if tag != "meta":
            unclosed.append(tag)
        assert len(unclosed) < 100, "nested too deeply"

    def handle_endtag(self, tag):
        assert unclosed.pop() == tag, tag

    def handle_data(self, text):
        assert text.replace("\n", "").isprintable(), text
        assert unclosed[-1:] != ["style"] or not re.search(r"url\(|@import", text)

Checker().feed(open(sys.argv[1], encoding="utf-8").read())
assert not unclosed and ids and links <= ids, (unclosed, links - ids)
PYTHON
}

# assert_section ID PATTERN...: in its text, taken as one line without the tags.
assert_section() {
    sed -nE "/<(section|header) id='$1'/,/<\/(section|header)>/p" "$PAGE" |
        sed 's/<[^>]*>//g' | tr '\n' ' ' >"$SCRATCH/$1"
    assert_matches "$SCRATCH/$1" "${@:2}"
}

# A policy under which reading a file whose name starts with "payroll" is dangerous.
payroll_policy() {
    policy '{"security": {"rules": [{"name": "payroll-read", "severity": "critical",
        "attack": "T1005", "summary": "It read the payroll",
        "when": {"event": "read", "target": "*/payroll*"}}]}}'
}

@test "the page is one offline file, in light and dark" {
    expect 0 page true
    assert_inert
    assert_matches "$PAGE" '^<!DOCTYPE html>$' "Content-Security-Policy.*default-src 'none'" \
        'prefers-color-scheme: dark' '<title>Clean: true</title>'
    refute_matches "$PAGE" 'https?:'
    assert_section verdict '0 of 100 Clean Nothing that it did matches a rule'
    assert_section next 'does not prove the program safe'
}

@test "the page tells what a dangerous run did, in order" {
    put_files payroll old private
    put_script job $'#!/bin/sh\ncat payroll private; touch new; rm old'
    expect 1 page --config "$(payroll_policy)" --deny private ./job
    assert_inert
    assert_equal "$(sed -nE "s/^<(header|section) id='([a-z]+)'.*/\2/p" "$PAGE" | xargs)" \
        'verdict score who timeline processes files network denials resources unseen next'
    assert_section verdict 'Dangerous It read the payroll'
    assert_section score '\+70 It read the payroll.* payroll-read .*T1005'
    assert_section who 'job.* cat payroll private'
    assert_section timeline 'cat payroll private .*It read the payroll.* Steps .* payroll-read'
    assert_section processes 'job.* cat payroll private payroll-read .*exit 1 .* touch new'
    assert_section files "1 Created [^/]*$PWD/new" "1 Deleted [^/]*$PWD/old" "Denied .*/private"
    assert_section denials "refused .*$PWD/private vfs.deny"
    assert_section next 'shadow-os discard -w ' 'shadow-os commit --force -w '
}

@test "markup in names and arguments stays text" {
    local name="payroll<img src=x onerror='a()'>\"&amp;"
    put "$name" text
    expect 1 page --config "$(payroll_policy)" sh -c 'cp "$1" "$1.copy"' \
        '</title></style><script>a()</script><!--' "$name"
    assert_inert
    local shown='payroll&lt;img src=x onerror=&#39;a\(\)&#39;&gt;&quot;&amp;amp;'
    assert_section verdict "$shown" '&lt;script&gt;'
    assert_section files "$shown.copy"
}

@test "controls, direction marks and stray bytes are shown as escapes" {
    expect 0 page touch $'a\e[2J\n\xff' $'b\xe2\x80\xaegpj' 'c\x41' 'dé'
    assert_inert
    assert_section files 'a\\x1b\[2J\\x0a\\xff' 'b\\xe2\\x80\\xaegpj' 'c\\x5cx41' 'dé'
}

@test "what was sent is shown, past a NUL too" {
    [[ -r /dev/net/tun && -w /dev/net/tun ]] || skip 'this user cannot open /dev/net/tun'
    expect 0 page bash -c 'printf "<one>\0two" >/dev/tcp/198.51.100.7/7000'
    assert_inert
    assert_section network 'sinkholed 198.51.100.7:7000 .*&lt;one&gt;\\x00two'
}

@test "a long argument is cut between characters" {
    expect 0 page true "x$(printf '€%.0s' {1..2000})"
    assert_inert
    assert_section verdict '€&hellip;'
}

@test "a wide and deep run makes a small page, which has the process behind the finding" {
    put_files payroll
    expect 1 page --config "$(payroll_policy)" bash -c 'for i in {1..500}; do (: >"file$i"); done
        dive() { if (($1)); then (dive $(($1 - 1))); else cat payroll; fi; :; }; dive 100'
    assert_inert
    assert_section processes 'the same command' 'levels down .* cat payroll payroll-read' \
        'and [0-9]+ more'
    assert_section timeline 'cat payroll It read the payroll' 'and [0-9]+ shorter processes'
    assert_section files '500 Created .* and 300 more'
    (($(stat -c %s "$PAGE") < 300000))
}

@test "a run that was not seen to its end has a page without a verdict" {
    REPORT=$PAGE start_idle
    kill -KILL "$(pid_of shadow-tracer)"
    await_exit 125
    assert_inert
    assert_section verdict '^ *No verdict The run was not seen to its end'
}
