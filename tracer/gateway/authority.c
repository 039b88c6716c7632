#include "tracer/gateway/authority.h"

#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "base/memory.h"
#include "wire/address.h"

enum {
    DAY = 24 * 60 * 60
};

struct extension {
    int id;
    const char *value;
};

/* With no issuer, it issues itself. */
static X509 *issue(const char *name, EVP_PKEY *key, const struct extension *extensions,
                   X509 *issuer, EVP_PKEY *issuers_key)
{
    static long serial;
    X509 *certificate = must(X509_new());
    X509V3_CTX context;
    X509V3_set_ctx(&context, issuer ? issuer : certificate, certificate, NULL, NULL, 0);
    bool made = X509_set_version(certificate, X509_VERSION_3) &&
                ASN1_INTEGER_set(X509_get_serialNumber(certificate), ++serial) &&
                X509_gmtime_adj(X509_getm_notBefore(certificate), -DAY) &&
                X509_gmtime_adj(X509_getm_notAfter(certificate), 90L * DAY) &&
                X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "O", MBSTRING_ASC,
                                           (const unsigned char *)name, -1, -1, 0) &&
                X509_set_issuer_name(certificate, X509_get_subject_name(context.issuer_cert)) &&
                X509_set_pubkey(certificate, key);
    for (; made && extensions->id; extensions++) {
        X509_EXTENSION *extension =
            X509V3_EXT_conf_nid(NULL, &context, extensions->id, extensions->value);
        made = extension && X509_add_ext(certificate, extension, -1);
        X509_EXTENSION_free(extension);
    }
    if (made && X509_sign(certificate, issuers_key, EVP_sha256()))
        return certificate;
    X509_free(certificate);
    return NULL;
}

int authority_create(struct authority *authority, char *text, size_t size, struct error *error)
{
    static const struct extension extensions[] = {{NID_basic_constraints, "critical,CA:TRUE"},
                                                  {NID_key_usage, "critical,keyCertSign"},
                                                  {NID_subject_key_identifier, "hash"},
                                                  {0}};
    OPENSSL_init_ssl(OPENSSL_INIT_NO_LOAD_CONFIG | OPENSSL_INIT_NO_LOAD_SSL_STRINGS |
                         OPENSSL_INIT_NO_LOAD_CRYPTO_STRINGS,
                     NULL);
    auto_fclose FILE *stream = must(fmemopen(text, size, "w"));
    if (!(authority->key = EVP_EC_gen("P-256")) ||
        !(authority->certificate =
              issue("Sandbox Authority", authority->key, extensions, NULL, authority->key)) ||
        !PEM_write_X509(stream, authority->certificate))
        return error_set(error, "OpenSSL cannot make the sinkhole's certificate");
    return 0;
}

static int present_certificate(SSL *session, void *argument)
{
    struct authority *authority = argument;
    const char *named = SSL_get_servername(session, TLSEXT_NAMETYPE_host_name);
    auto_free char *site = host_split(bytes_of(named), &(int){0});
    auto_free char *names =
        host_is_valid_name(site)
            ? text_format("DNS:%s,IP:%s", site, (char *)SSL_get_app_data(session))
            : text_format("IP:%s", (char *)SSL_get_app_data(session));
    const struct extension extensions[] = {{NID_subject_alt_name, names},
                                           {NID_ext_key_usage, "serverAuth"},
                                           {NID_authority_key_identifier, "keyid"},
                                           {0}};
    X509 *certificate = issue("Sandbox Server", authority->server_key, extensions,
                              authority->certificate, authority->key);
    int result = certificate && SSL_use_certificate(session, certificate) &&
                 SSL_use_PrivateKey(session, authority->server_key);
    X509_free(certificate);
    return result;
}

SSL *authority_accept(struct authority *authority, int fd, char *address)
{
    if (!authority->context) {
        authority->server_key = must(EVP_EC_gen("P-256"));
        authority->context = must(SSL_CTX_new(TLS_server_method()));
        SSL_CTX_set_cert_cb(authority->context, present_certificate, authority);
        /* A client that closes without reading a ticket would reset what it has sent. */
        SSL_CTX_set_num_tickets(authority->context, 0);
        SSL_CTX_set_session_cache_mode(authority->context, SSL_SESS_CACHE_OFF);
    }
    SSL *session = must(SSL_new(authority->context));
    SSL_set_fd(session, fd);
    SSL_set_app_data(session, address);
    SSL_set_accept_state(session);
    return session;
}
