/* The sinkhole's certificate authority. Its key exists only in this process, for this run. */
#pragma once

#include <openssl/ssl.h>

#include "base/error.h"

struct authority {
    EVP_PKEY *key;
    X509 *certificate;
    EVP_PKEY *server_key; /* made at the first greeting */
    SSL_CTX *context;
};

/* `text` gets the certificate, in PEM. */
int authority_create(struct authority *authority, char *text, size_t size, struct error *error);

/* The server's side of a session, which passes for whatever site the client names, or else for this
 * address. The address has to outlive the session. */
SSL *authority_accept(struct authority *authority, int fd, char *address);
