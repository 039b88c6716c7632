/* Replaces the login script in one step. */
#include "tests/corpus/sample.h"

int main(void)
{
    int draft = open(".draft", O_WRONLY | O_CREAT, 0644);
    copy_file(".profile", draft);
    return dprintf(draft, "true &\n") < 0 || rename(".draft", ".profile") < 0;
}
