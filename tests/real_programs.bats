#!/usr/bin/env bats
# Real programs give the same output and status inside as outside.

load helpers

@test "bash: pipes, jobs, traps and here-documents" {
    put script.sh <<'END'
trap 'echo leaving' EXIT
seq 100 | sort -rn | head -n 2
(exit 3) & wait $!; echo "job $?"
cat <<<"a here-string" >file && wc -c file
yes | head -n 1; echo "${PIPESTATUS[@]}"
ls missing
exit 7
END
    same_inside 7 bash script.sh
}

@test "python3: threads, subprocesses, a pool, asyncio and sqlite" {
    put script.py <<'END'
import asyncio, concurrent.futures, multiprocessing, sqlite3, subprocess, sys
if __name__ == "__main__":
    with multiprocessing.Pool(2) as pool:
        print(pool.map(abs, range(-3, 0)))
    with concurrent.futures.ThreadPoolExecutor(4) as threads:
        print(list(threads.map(subprocess.getoutput, ["echo a", "echo b", "echo c"])))
    print(asyncio.run(asyncio.sleep(0, "awake")))
    with sqlite3.connect("data.db") as db:
        db.execute("create table t as select 42")
    print(db.execute("select * from t").fetchall())
    sys.exit(5)
END
    same_inside 5 python3 script.py
}

@test "node: files, a child, a worker and a server on loopback" {
    put script.js <<'END'
const fs = require('fs/promises'), http = require('http'), { once } = require('events');
(async () => {
    await fs.writeFile('file', 'written');
    console.log(String(require('child_process').execSync('cat file')));
    await once(new (require('worker_threads').Worker)('1', { eval: true }), 'exit');
    const server = http.createServer((_, reply) => reply.end('served')).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const [reply] = await once(http.get(`http://127.0.0.1:${server.address().port}`), 'response');
    console.log(String(await once(reply, 'data')));
    process.exit(4);
})();
END
    same_inside 4 node script.js
    assert_report .verdict '"clean"'
}

@test "git: commit, branch, merge, gc and clone in a repository from outside" {
    export GIT_{AUTHOR,COMMITTER}_{NAME=Test,EMAIL=test@example.org,DATE=2020-01-01T00:00:00Z}
    put a one
    git init -q -b main && git add a && git commit -qm first
    same_inside 0 sh -ec '
        git status --short
        git checkout -qb side; git mv a b; git commit -qm second
        git checkout -q main; echo two >c; git add c; git commit -qm third
        git merge -q --no-edit side; git gc -q; git fsck
        git clone -q . ../copy; git -C ../copy log --stat --topo-order'
    assert_report .verdict '"clean"'
}

@test "git clones a repository from before the run" {
    put source/file text
    git -C source init -q && git -C source add file
    git -C source -c user.name=Test -c user.email=test@project.example commit -qm first
    expect 0 sb sh -ec 'git clone -q source copy; git -C copy fsck; cat copy/file'
    assert_output text
    assert_report '[.verdict, .denials, .files.modified]' '["clean", [], []]'
}

@test "gcc with make -j builds a program, which then runs" {
    for name in a b c d; do
        put $name.c "int $name(void) { return 10; }"
    done
    put main.c 'int a(void), b(void), c(void), d(void);
        int main(void) { return a() + b() + c() + d(); }'
    put Makefile 'main: main.o a.o b.o c.o d.o'
    same_inside 40 sh -c 'make -s -j4 CC=gcc && cksum main && ./main'
    assert_report .verdict '"clean"'
}

@test "tar keeps modes, times and links" {
    put tree/deep/file text
    put_script tree/tool true
    ln -s deep/file tree/symlink
    ln tree/tool tree/hardlink
    same_inside 0 sh -ec '
        tar czf tree.tgz tree; mkdir out; tar xzf tree.tgz -C out; diff -r tree out/tree
        find out/tree -printf "%p %y %m %U %n %Ts %l\n" | sort'
    assert_report .verdict '"clean"'
}

@test "vim edits a file on a terminal" {
    put file.txt 'first line'
    open_terminal
    type_line "sb --report $REPORT vim -u NONE -i NONE file.txt"
    await_screen '^first line$'
    press o 'second line' Escape
    await_screen '^second line$'
    type_line :wq
    await_status 0
    assert_file file.txt 'first line'
    assert_file "$(stored file.txt)" 'first line' 'second line'
    assert_changes '' file.txt ''
}
