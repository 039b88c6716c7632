#include "wire/pem.h"

#include "base/bytes.h"

#define BEGIN "-----BEGIN CERTIFICATE-----"
#define END "-----END CERTIFICATE-----"

/* Base64 has no dash, so a certificate that was cut short does not take in the key after it. */
char *pem_certificates(const char *text)
{
    struct buffer found = {0};
    buffer_add(&found, bytes_of(""));
    for (const char *start; (start = strstr(text, BEGIN));) {
        text = strchrnul(start + strlen(BEGIN), '-');
        if (!text_starts_with(text, END))
            continue;
        buffer_add(&found, (struct bytes){start, text + strlen(END) - start});
        buffer_add(&found, bytes_of("\n"));
    }
    return found.data;
}
