/* Linked into the sanitized programs. LeakSanitizer stops a process by tracing it, which ours do
 * not allow. The unit tests look for leaks instead. */
/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl*) */
const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "detect_leaks=0:abort_on_error=1";
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl*) */
