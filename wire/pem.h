/* Files of keys and certificates. */
#pragma once

/* The certificates in such a text and nothing else, as a new string. */
char *pem_certificates(const char *text);
