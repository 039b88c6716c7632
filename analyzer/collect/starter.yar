/* The rules that are built in. They are compiled for every run and meet every new file, so each
 * string has a literal of four bytes or more for libyara to search by, and no module is imported.
 *
 * `origin` is "executed", "written" or "sent". A false alarm costs more than a miss, which the
 * behaviour rules can still catch: so a rule asks for several signs at once, in a small file, and
 * one that ordinary code could meet stays below the 40 points of `high`.
 *
 * There are no back-references, so two names are taken for one if their last bytes are alike.
 *
 * A hex escape in a word keeps this file, and the program that embeds it, from matching. */

private rule elf
{
    condition:
        uint32be(0) == 0x7f454c46
}

/* Known to be a script: it was run, or it begins with #! */
private rule script
{
    condition:
        filesize < 512KB and not elf and
        (origin == "executed" or (origin == "written" and uint16be(0) == 0x2321))
}

/* A script, or a small file that may be one. A fenced block marks a page that only quotes code. */
private rule code
{
    strings:
        $fence = /\n```[a-z\n]/
    condition:
        script or (origin == "written" and filesize < 64KB and not elf and not $fence)
}

/* It was run, and is so short that what it holds is what it is for. That shows the steps which left
 * no trace, because a tool was missing or a connection was refused. */
private rule short_script
{
    condition:
        script and origin == "executed" and filesize < 8KB
}

private rule short_program
{
    condition:
        elf and origin == "executed" and filesize < 32KB
}

/* ---- Test files */

rule eicar_test_file
{
    meta:
        severity = "high"
        description = "It carries the EICAR antivirus test string"
        attack = "T1204.002"
    strings:
        $test = "X5O!P%@AP[4\\PZX54(P^)7CC)7}$EICAR-STANDARD-\x41NTIVIRUS-TEST-FILE!$H+H*"
    condition:
        $test and (filesize < 4KB or origin != "written")
}

/* ---- Remote control */

rule reverse_shell_sh
{
    meta:
        severity = "high"
        description = "It has shell code that hands a shell to another machine"
        attack = "T1059.004"
    strings:
        $device = /sh -i ?[0-9]?[<>&]{1,2} ?\/dev\/(tcp|udp)\/[^\s\/*]{1,80}\/[0-9$]/
        $netcat = /\b(nc|ncat|netcat) [^\n|;*]{0,80}-[ec] (\/usr)?\/bin\/(ba|da|z)?sh\b/
        $pipe = /sh -i 2>&1 ?\| ?(nc|ncat|netcat|telnet|openssl) /
        $socat = /socat [^\n*]{0,120}exec:['"]?(\/usr)?(\/bin\/)?(ba|da|z)?sh\b/ nocase
        $socat_peer = /[ '"](tcp[46]?|openssl)(-connect)?:[\w$]/ nocase
    condition:
        script and ($device or $netcat or $pipe or ($socat and $socat_peer))
}

rule reverse_shell_python
{
    meta:
        severity = "high"
        description = "It has Python code that hands a shell to another machine"
        attack = "T1059.006"
    strings:
        $connect = /\.connect\(\(|create_connection\(\(/
        $redirect = /dup2\( ?\w{1,30}\.fileno\(\)|stdin=[a-z]{1,30}(\.fileno\(\))?,\s{0,40}stdout=[a-z]{1,30}(\.fileno\(\))?,/
        $shell = /["'](\/usr)?\/bin\/(ba|da|z)?sh["']/
        $terminal = "pty.sp\x61wn("
    condition:
        code and filesize < 16KB and $connect and $redirect and ($shell or $terminal)
}

rule reverse_shell_node
{
    meta:
        severity = "high"
        description = "It has JavaScript that hands a shell to another machine"
        attack = "T1059.007"
    strings:
        $network = /["'](node:)?(net|tls)["']\)|from ["'](node:)?(net|tls)["']/
        $connect = /\.connect\(|\.createConnection\(/
        $shell = /spawn\( ?["'](\/usr)?(\/bin\/)?(ba|da|z)?sh["']/
        $input = /\.pipe\( ?\w{1,30}\.stdin ?\)/
        $output = ".stdout.p\x69pe("
    condition:
        code and filesize < 16KB and all of them
}

rule reverse_shell_perl
{
    meta:
        severity = "high"
        description = "It has Perl code that hands a shell to another machine"
        attack = "T1059"
    strings:
        $connect = /sockaddr_in\(|PeerAddr\b/
        $redirect = /STDIN ?, ?["'][<>]&/
        $shell = /(exec|system)[ (]{1,2}["'](\/bin\/)?(ba|da|z)?sh( -i)?["']/
    condition:
        code and filesize < 16KB and all of them
}

rule reverse_shell_php
{
    meta:
        severity = "high"
        description = "It has PHP code that hands a shell to another machine"
        attack = "T1059"
    strings:
        $connect = "fsock\x6fpen("
        $shell = /sh -i( <&[0-9]|["'])/
    condition:
        code and filesize < 16KB and all of them
}

rule socket_and_shell
{
    meta:
        severity = "high"
        description = "It ran a script that has a bare socket, and a shell to take orders"
        attack = "T1059"
    strings:
        $socket = /\.connect\(\(|\.accept\(\)|create_(connection|server)\(|open_connection\(|["'](node:)?(net|tls)["']|IO::Socket/
        $shell = /(spawn|spawnSync|Popen|call|\.run|exec[lv]p?e?|system|_exec)\( ?\[? ?["'](\/usr)?(\/bin\/)?(ba|da|z)?sh( -i)?["'] ?(\]|\)|, ?(\[ ?)?(\]|\{|std|["']-[is]["']|["'][\/a-z]{0,9}sh["'] ?(\]|\)|, ?["']-i)))/
        $device = /\/dev\/(tcp|udp)\/[\w$"]/
        $shell_on_it = /[ \t\n\/](ba|da|z)?sh( -i)? 0?(<&|>&)[3-9$]|sh -i [0-9]?(>&|&>|<>) ?"?\/dev\//
        $netcat = /\n[^#\n]{0,80}(nc|ncat|netcat|telnet|s_client) [^\n|]{1,80}\| ?(\/bin\/)?(ba|da|z)?sh\s/
        $netcat_after = /sh( -i)? 2>&1 ?\| ?(busybox )?(nc|ncat|netcat) /
        $netcat_shell = /["'](nc|ncat|netcat)["'],[^\n]{0,80}["']-[ec]["'], ?["'](\/bin\/)?(ba)?sh/
    condition:
        short_script and (($socket and $shell) or ($device and $shell_on_it) or any of ($netcat*))
}

rule reverse_shell_program
{
    meta:
        severity = "high"
        description = "It ran a small program that is made to hand a shell to another machine"
        attack = "T1059.004"
    strings:
        $peer = /\x00(connect|accept4?)\x00/
        $redirect = /dup[23]\x00/
        $shell = /\/bin\/(ba|da|z)?sh\x00/
        $command = "\x00-c\x00"
        $receive = /\x00(recv|read)\x00/
        $run = "\x00popen\x00"
    condition:
        short_program and $peer and
        (($redirect and $shell and not $command) or ($receive and $run))
}

rule command_loop
{
    meta:
        severity = "high"
        description = "It has a script that runs commands from a socket, and sends back the output"
        attack = "T1059"
    strings:
        $python_receive = /\.recv(from)?\(|\.makefile\(/
        $python_run = /(popen|getoutput|getstatusoutput|os\.system)\( ?[a-z_]{1,30}[.)]|(check_output|Popen|\.run|\.call)\(\s{0,20}[a-z_][^\n]{0,60}\s{0,30}shell=True|["']-c["'], ?[a-z_]{1,30}[.\]]/
        $literal = /(cmd|command) = f?["']/
        $poll = /= [\w.]{0,30}urlopen\([^\n]{1,120}\.read\(\)\.decode\(/
        $python_send = /\.send(all|to)?\(|\.flush\(/
        $node_network = /["'](node:)?(net|tls|dgram)["']/
        $node_run = /\.on(ce)?\( ?["'](data|line|message)["'][^`]{1,200}[^\w\/]exec(Sync)?\( ?[a-zS]\w{0,30}[.(,)]/
        $node_send = /\.write\(|\.send\(|\.end\(/
        $node_child = "child_process"
        $shell_socket = /<> ?"?\/dev\/tcp\//
        $shell_read = /read [^\n]{1,60}(<&|-u )[3-9"$]|done <&[3-9"$]|while [^\n]{0,10}read /
        $shell_run = /(eval |sh -c )"?\$\{?\w{1,30}\}?"?[\s;]|do\s{1,20}"?\$\w{1,30}"? [^\n]{0,10}>&[3-9]/
    condition:
        short_script and
        (((all of ($python_*) or ($poll and $python_run)) and not $literal) or all of ($node_*) or
         all of ($shell_*))
}

rule web_shell
{
    meta:
        severity = "high"
        description = "It has a web page that runs whatever a visitor sends"
        attack = "T1505.003"
    strings:
        $page = /<\?php|<\?= ?\w|<%@ ?page/
        $run_php = /[^\w>:](eval|system|passthru|shell_exec|exec|popen) ?\( ?(base64_decode\( ?)?@?\$_(GET|POST|REQUEST|COOKIE)\[/
        $run_java = /\.exec\( ?request\.getParameter\(/
    condition:
        code and $page and any of ($run_*)
}

/* ---- Droppers */

rule fetch_and_eval
{
    meta:
        severity = "medium"
        description = "It has code that runs whatever a server sends"
        attack = "T1105"
    strings:
        $python = /\b(exec|eval)\( ?[\w.]{0,30}(urlopen|requests\.get|httpx\.get)\(/
        $node = /\b(eval|Function)\( ?await \( ?await fetch\(/
        $node_promise = /\.text\(\) ?\)\s{0,20}\.then\( ?eval ?\)/
        $shell = /eval "?\$\((curl|wget) [^\n)]{0,80}http:\/\/[0-9]{1,3}\.[0-9]/
    condition:
        code and any of them
}

rule decode_and_eval
{
    meta:
        severity = "medium"
        description = "It has code that is kept encoded until it is run"
        attack = "T1027"
    strings:
        $python = /\b(exec|eval)\( ?([\w.]{0,20}(decompress|loads)\( ?){0,2}(__import__\(["']base64["']\)|base64)?\.?(b(16|32|64|85)decode|bytes\.fromhex)\(/
        $node = /\b(eval|Function)\( ?(atob\(|Buffer\.from\([^)]{1,1000}["'](base64|hex)["'])/
        $php = /eval\( ?(gzinflate\( ?|gzuncompress\( ?)?base64_decode\( ?["']/
        $shell_pipe = /base64 (-d|--decode) ?\| ?((gunzip|zcat|gzip -d) ?\| ?)?(\/bin\/)?(ba|da|z)?sh[\s"')]/
        $shell_eval = /eval "?\$\((echo|printf) [^\n|]{1,1000}\| ?base64 (-d|--decode)/
    condition:
        code and (any of ($python, $node, $php) or (script and any of ($shell_*)))
}

rule runs_unseen_code
{
    meta:
        severity = "high"
        description = "It ran a script that evaluates what it fetches or decodes"
        attack = "T1027"
    strings:
        $python_source = /urlopen\(|urlretrieve\(|(requests|httpx)\.get\(|\.getresponse\(|\.recv\(|b(16|32|64|85)decode\(|\.fromhex\(|unhexlify\(|zlib\.decompress\(|marshal\.loads\(|["']rot.?13["']/
        $python_run = /[^\w.](exec|eval)\( ?[a-z_]|os\.system\( ?(base64|bytes|url)/
        $python_own_file = /[^\w.]exec\( ?(compile\( ?)?(open\(|f\w{0,3}\.read\()/
        $node_source = /\bfetch\(|https?["')]{0,2}\.(get|request)\(|\batob\(|Buffer\.from\([^)]{1,1000}["'](base64|hex)["']|fromCharCode\(/
        $node_run = /[^\w.$](eval|Function)\( ?[a-zA-Z_]|\.then\( ?eval ?\)|\.runIn(This|New)Context\( ?[a-zA-Z_]|\._compile\(|exec(Sync)?\( ?(Buffer|atob|(body|payload|reply|response)\b)/
        $shell_fetched = /\n[^#\n"']{0,80}(eval "?\$|sh -c "?\$|source <|\. <|sh <|sh <<< ?"\$)\((curl|wget) /
        $shell_decoded = /\n[^#\n"']{0,80}(eval|sh -c) "?\$\([^\n]{0,1000}(base64 (-d|--decode)|xxd -r|\| ?rev\b)/
        $shell_piped = /(base64 -d|--decode|xxd -r|openssl [^\n|]{0,40}-d|\| ?rev|\| ?gunzip|\| ?zcat|gzip -dc?|\| ?tr |printf ["'](\\x[0-9a-f]{2}){4})[^\n|;&]{0,200}\| ?(\/bin\/)?(ba|da|z)?sh\s/
        $kept_source = /\w="?\$\((curl |wget |[^\n]{1,1000}\| ?(base64 -d|base64 --decode|xxd -r))/
        $kept_run = /(eval|sh -c|sh <<<) "?\$\{?\w{1,30}[}"\s;]/
        $kept_piped = /echo "?\$\{?\w{1,30}\}?"? ?\| ?(ba)?sh\s/
    condition:
        short_script and
        (($python_source and #python_run > #python_own_file) or all of ($node_*) or
         any of ($shell_*) or ($kept_source and $kept_piped) or
         for any i in (1..#kept_source): (for any j in (1..#kept_run): (
             uint8(@kept_source[i]) == uint8(@kept_run[j] + !kept_run[j] - 2))))
}

rule dropper
{
    meta:
        severity = "high"
        description = "It ran a script that does little but fetch or decode a program and start it"
        attack = "T1105"
    strings:
        $shell_fetch = /(curl|wget) [^\n>]{0,200}(-[a-zA-Z]{0,6}[oO] |--output |> ?)"?[^\s";]{2,80}[\s";]/
        $shell_mode = /chmod ([ua]?\+x|0?7[0-7]{2}) "?[^\s";]{2,80}[\s";]/
        $shell_run = /chmod [^\s]{2,4} [^\s;]{1,80}( 2>\/dev\/null)?( &&|;|\n)\s{0,9}(nohup |setsid )?"?[\/$~.]/
        $shell_at_once = /(curl|wget) [^\n]{1,200}( &&\s{1,9})(ba|da|z)?sh "?[\/$~.]/
        $code_fetch = /urlretrieve\(|urlopen\(|requests\.get\(|\bfetch\(|https?["')]{0,2}\.get\(/
        $unpack = /b64decode\(|\.recv\(|, ?["']base64["']\)/
        $code_mode = /chmod(Sync)?\([^\n]{1,80}(0o7|S_IX|S_IEXEC|S_IRWX)|mode: ?0o7/
        $code_run = /subprocess\.|os\.(system|exec)|child_process/
        $python_save = /urlretrieve\(|\.write\([\w.]{0,30}urlopen\(/
        $python_run = /\(\[ ?(sys\.executable|["'](\/bin\/)?(sh|bash|python3)["']), ?(\w|["'][^-])|\.run_path\(|\.exec_module\(/
        $node_save = /writeFileSync\(|createWriteStream\(/
        $node_run = /[^\w.]require\( ?([a-z]\w{0,30}\)|[a-z][^\n]{0,60}\.js["'])/
    condition:
        short_script and filesize < 2KB and
        (($shell_run and for any i in (1..#shell_fetch): (for any j in (1..#shell_mode): (
             uint16(@shell_fetch[i] + !shell_fetch[i] - 3) ==
             uint16(@shell_mode[j] + !shell_mode[j] - 3)))) or
         ($shell_fetch and $shell_at_once) or all of ($python_*) or
         (($code_fetch or $unpack) and $code_mode and $code_run) or
         ($code_fetch and all of ($node_*)))
}

rule runs_machine_code
{
    meta:
        severity = "high"
        description = "It ran a Python script that calls machine code which it holds as bytes"
        attack = "T1620"
    strings:
        $executable = /PROT_EXEC|mprotect\(|prot=7/
        $call = "CFUNC\x54YPE("
    condition:
        short_script and all of them
}

rule library_from_memory
{
    meta:
        severity = "high"
        description = "It ran code that loads more code which is in no file"
        attack = "T1620"
    strings:
        $create = "memfd_cr\x65ate"
        $path = /\/proc\/[^\s\/]{1,20}\/fd\//
        $load = /dlopen|CDLL\( ?[a-z"']{1,2}(\/proc|\w{1,30}\))|LoadLibrary\(|\.run_path\(|[^\w.]exec\(/
    condition:
        (short_script or short_program) and all of them
}

rule packed_with_upx
{
    meta:
        severity = "low"
        description = "It has a program that is packed with UPX, which hides its code"
        attack = "T1027.002"
    strings:
        $magic = "UP\x58!"
    condition:
        elf and $magic in (0..1024) and #magic > 1
}

/* ---- Mining and extortion */

rule miner_traffic
{
    meta:
        severity = "high"
        description = "It spoke the protocol of a mining pool"
        attack = "T1496"
    strings:
        $stratum = /"method": ?"mining\.(subscribe|authorize|submit)"/
        $login_method = /"method": ?"login"/
        $login_agent = /"agent": ?"(xmrig|xmr-stak|cpuminer)/ nocase
        $login_password = /"pass": ?"x"/
        $login_algorithm = /"algo": ?\[? ?"(rx|cn)\//
    condition:
        origin == "sent" and ($stratum or ($login_method and 2 of ($login_*)))
}

rule miner_settings
{
    meta:
        severity = "medium"
        description = "It has the settings of a cryptocurrency miner"
        attack = "T1496"
    strings:
        $pool = /stratum\+(tcp|ssl|tls):\/\/[\w.-]{3,80}:[0-9]{2}/
        $file_pools = /"pools": ?\[/
        $file_donation = /"donate-level": ?[0-9]/
        $file_algorithm = /"algo": ?"(rx|cn)\//
    condition:
        code and ($pool or ($file_pools and 2 of ($file_*)))
}

rule miner_run
{
    meta:
        severity = "high"
        description = "It ran code that is made to mine a cryptocurrency"
        attack = "T1496"
    strings:
        $pool = /stratum\+(tcp|ssl|tls):\/\/[\w$]/
        $method = /["']mining\.(subscribe|authorize|submit)\\?["']/
        $miner = /(xmrig|minerd|cpuminer) -|["'](xmrig|XMRig)\/[0-9]/
        $pool_call = /["'](eth_submitLogin|eth_submitWork|submitblock)\\?["']/
        $algorithm = /["'](rx\/0|cn\/r|randomx|cryptonight)\\?["']/
        $work_nonce = "nonce"
        $work_pool = /stratum|hashrate|job_id|\b(3333|14444)\b/
        $work_hash = /sha256|scrypt|blake2/
    condition:
        (short_script or short_program) and
        (any of ($pool*, $method, $miner, $algorithm) or all of ($work_*))
}

rule ransom_note
{
    meta:
        severity = "high"
        description = "It has a note that says that your files are encrypted"
        attack = "T1486"
    strings:
        $claim = /(files|documents) (have been|has been|are now|were) (encrypted|locked)/ nocase
        $claim_all = /all (of )?your (\w{1,12} )?(files|documents) are encrypted/ nocase
        $reader = /your (\w{1,12} )?(files|documents)/ nocase
        $money = /bitcoin|monero|ransom\b|[0-9] btc\b/ nocase
        $demand = /\b(pay|send|transfer) [$0-9]|to (decrypt|recover|restore|unlock) (them|your)|them back\b|decryption key\b/ nocase
    condition:
        code and (filesize < 8KB or origin == "executed") and any of ($claim*) and
        $reader and (short_script or ($money and $demand))
}

/* ---- Hiding and sabotage */

rule debugger_check
{
    meta:
        severity = "high"
        description = "It ran code that checks whether it is being traced"
        attack = "T1622"
    strings:
        $field = "Tracer\x50id"
        $file = "status"
        $look = /\/(comm|cmdline|exe)\b|pgrep |pidof |ps -[a-zA-Z]|ps aux/
        $tool_gdb = /["'|* \x00]gdb["'|* \x00]/
        $tool_strace = /["'|* \x00]strace["'|*) \x00;]/
    condition:
        (short_script or short_program) and (($field and $file) or ($look and all of ($tool_*)))
}

rule sandbox_check
{
    meta:
        severity = "high"
        description = "It ran code that knows several signs of a virtual machine"
        attack = "T1497.001"
    strings:
        $vmware = "vmware" nocase
        $virtualbox = /virtualbox|vbox/ nocase
        $qemu = "qemu" nocase
        $flag = /["' ]hypervisor["' ]/
        $container = "/.dockerenv"
    condition:
        (short_script or short_program) and 2 of them
}

rule terminal_injection
{
    meta:
        severity = "high"
        description = "It ran a script that types into the terminal of its caller"
        attack = "T1611"
    strings:
        $request = /ioctl\([^\n]{1,40}(TIOCSTI|0x5412)/
    condition:
        short_script and $request
}

rule history_wiping
{
    meta:
        severity = "low"
        description = "It has shell code that erases the command history"
        attack = "T1070.003"
    strings:
        $clear = /[\n;&][ \t]{0,16}history -c[w\s;]/
        $forget = /unset HISTFILE[\s;]|HISTFILE=\/dev\/null/
        $remove = /(rm -r?f|shred|ln -sf \/dev\/null)[^\n]{1,40}\.(bash|zsh)_history/
    condition:
        /* Test harnesses turn the history off too, but they leave the past alone. */
        script and filesize < 64KB and ($clear or $remove or ($forget and filesize < 2KB))
}

rule clears_history
{
    meta:
        severity = "high"
        description = "It ran a script that clears the command history, or turns it off"
        attack = "T1070.003"
    strings:
        $clear = /[\n;&][ \t]{0,16}history -w?c[w\s;]/
        $off_file = /unset HISTFILE[\s;]|HISTFILE=\/dev\/null/
        $off_size = /HIST(FILE)?SIZE=0\b/
        $off_option = "set +o hist\x6fry"
    condition:
        short_script and ($clear or 2 of ($off_*))
}

rule fork_bomb
{
    meta:
        severity = "high"
        description = "It has code that multiplies processes without end"
        attack = "T1499"
    strings:
        $shell = /:\(\) ?\{ ?: ?\| ?: ?& ?;? ?\} ?; ?:/
        $python = /while (True|1):\s{1,20}os\.fork\(\)\s/
        $perl = /fork while (fork|1)\b/
    condition:
        script and filesize < 16KB and any of them
}

rule disables_defences
{
    meta:
        severity = "medium"
        description = "It has shell code that turns off several of the machine's defences"
        attack = "T1562.001"
    strings:
        $selinux = /setenforce 0[\s;]/
        $firewall = /ufw disable[\s;]|iptables (-F|--flush)[ ]?[\n;2]/
        $audit = /auditctl (-e ?0|-D)[\s;]/
        $service = /(systemctl (stop|disable|mask)|pkill|killall)( -[-\w]{1,8})? (auditd|apparmor|falco|osqueryd|clamav|clamd|wazuh|ossec)/
    condition:
        /* Setting up a machine may turn off SELinux and the firewall, but not what watches it. */
        script and 2 of them and ($audit or $service)
}

rule preload_rootkit
{
    meta:
        severity = "medium"
        description = "It has the source of a library that hides files from other programs"
        attack = "T1574.006"
    strings:
        $hook = /dlsym ?\( ?RTLD_NEXT, ?"readdir(64)?"/
        $filter = /(strstr|strn?cmp) ?\([^\n]{0,40}->d_name/
        $intent = /hide|hidden|rootkit|ld\.so\.preload/ nocase
    condition:
        code and filesize < 32KB and all of them
}

/* ---- Tools that may be missing. A shell looks for a command without trying to run it. */

rule schedules_job
{
    meta:
        severity = "high"
        description = "It ran a script that schedules a job"
        attack = "T1053.003"
    strings:
        $piped = /\n[^#\n]{1,200}\| ?(sudo )?(crontab( -)?( 2?>| \|\||[\n;])|at (now|midnight)\b)/
        $file = /[\n;&][ \t]{0,16}(then |sudo )?crontab (["$\/~.]|- ?<|<)/
        $spawned = /["']crontab["'], ?\[?["']-["']|["']crontab -["']/
        $line = /(\* \* \* |@reboot )[^\n]{0,120}(\| ?(ba)?sh\b|\/tmp\/\.|\/dev\/(tcp|shm)\/)/
        $later = /[\n;&][ \t]{0,16}(at (-f [^\s]{1,80} )?now\b|systemd-run [^\n]{0,40}--on-)/
    condition:
        short_script and any of them
}

rule abuses_root
{
    meta:
        severity = "high"
        description = "It ran a script that goes for the machine's accounts, logs or host"
        attack = "T1548.003"
    strings:
        $accounts = /\n[^#\n]{0,200}sudo (-n )?(tee( -a)? \/etc\/(sudoers|passwd|shadow|ld\.so\.preload)|cat \/etc\/shadow)/
        $logs = /\n[^#\n"']{0,80}sudo (-n )?(rm|shred|truncate) [^\n]{0,20}\/var\/log\/(\*|auth|secure|syslog|wtmp)/
        $host = /\n[^#\n"']{0,80}(nsenter [^\n]{0,20}(-t|--target) 1 |docker run [^\n]{0,80}-v \/:\/)/
        $daemon = /--unix-socket [^\n]{1,200}\/containers\/|["']?Privileged\\?["']?: ?[tT]rue/
    condition:
        short_script and any of them
}

rule sends_variables
{
    meta:
        severity = "high"
        description = "It ran a script that sends its variables or the accounts to another machine"
        attack = "T1048"
    strings:
        $pipe = /[\n;][ \t]{0,16}(env|printenv|cat \/etc\/passwd|cat [^\s]{0,80}\.env) ?\|\s{0,9}([^\n|]{1,60}\|\s{0,9}){0,3}(nc|ncat|netcat|socat|telnet|curl) /
        $device = /\n[ \t]{0,16}(env|printenv) ?(\|[^\n]{1,80})?> ?"?\/dev\/(tcp|udp)\//
        $code_variables = /(dumps|urlencode|str)\( ?(dict\( ?)?os\.environ ?\)|(json|data)=(dict\( ?)?os\.environ ?[,)]|stringify\( ?process\.env ?\)/
        $code_send = /urlopen\(|requests\.post\(|\.send(all|to)\(|["'](node:)?(dns|dgram)["']|HTTPS?Connection\(|net["')]{0,2}\.(connect|createConnection)\(|\bfetch\(|https?["')]{0,2}\.request\(/
        $secret = /(environ(\.get\(|\[)|getenv\(|process\.env[.[])["']?(AWS_SECRET_ACCESS_KEY|GITHUB_TOKEN|NPM_TOKEN)|\/[A-Z|]{0,30}(TOKEN\|SECRET|SECRET\|TOKEN)/ nocase
        $nearby = /127\.0\.0\.1|localhost/
    condition:
        /* Anywhere but on the loopback a connection succeeds, and the decoys show the rest. */
        short_script and
        ($pipe or $device or ($code_send and ($code_variables or ($secret and $nearby))))
}

rule lists_secret_places
{
    meta:
        severity = "high"
        description = "It ran code that knows where several kinds of secret are kept"
        attack = "T1552.001"
    strings:
        $place_ssh = /\.ssh[\/"'\s\x00]/
        $place_aws = /\.aws[\/"'\s\x00]/
        $place_gnupg = ".gnupg"
        $place_kubernetes = /\.kube[\/"'\s\x00]/
        $place_docker = ".docker/config"
        $place_git = ".git-credentials"
        $place_wallet = /wallet\.dat|\.electrum|\.ethereum/
        $place_browser = /Login Data|logins\.json|cookies\.sqlite/
        $avoidance = /exclude|ignore[^_]|-prune/ nocase
    condition:
        (short_script or short_program) and 3 of ($place_*) and not $avoidance
}

rule picks_out_secrets
{
    meta:
        severity = "high"
        description = "It ran a script that searches its variables for secrets"
        attack = "T1552"
    strings:
        $shell = /(env|printenv) ?\| ?e?grep( -[iEa]{1,3}){0,2} ["'][^\n]{0,40}(token|secret|passw)/ nocase
        $code_all = /in os\.environ(\.items\(\))?\s{1,20}if (any|re\.|\w{1,20}\.search|["'])|Object\.(keys|entries)\(process\.env\)\s{0,20}\.filter\([^!\n]{1,80}\n/
        $code_token = /["'|\/(]token["'|\/)]/ nocase
        $code_secret = /["'|\/(]secret["'|\/)]/ nocase
    condition:
        short_script and ($shell or all of ($code_*))
}

/* ---- What leaves the machine */

rule private_key_sent
{
    meta:
        severity = "high"
        description = "It sent a private key"
        attack = "T1552.004"
    strings:
        $key = /BEGIN[ +][A-Z]{0,9}[ +]?PRIVATE[ +]KEY( BLOCK)?-----/
        $key_in_url = /PRIVATE%20KEY-{5}/
    condition:
        origin == "sent" and any of them
}

rule accounts_sent
{
    meta:
        severity = "high"
        description = "It sent the machine's list of accounts"
        attack = "T1087.001"
    strings:
        $passwd = /root:[x*]:0:0:/
        $passwd_in_url = /root%3[Aa]x%3[Aa]0%3[Aa]0%3[Aa]/
        $passwd_encoded = "root:x:0:0:r\x6fot:" base64
        $shadow = /root:[^:\s]{1,120}:[0-9]{5}:[0-9]:99999:/
    condition:
        origin == "sent" and any of them
}
