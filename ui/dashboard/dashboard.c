#include "ui/dashboard/dashboard.h"

#include "base/memory.h"

void dashboard_notify(struct dashboard *dashboard, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    free(dashboard->notice);
    dashboard->notice = text_vformat(format, arguments);
    va_end(arguments);
    dashboard->needs_drawing = true;
}

void dashboard_inquire(struct dashboard *dashboard, char *label, bool wants_one_key,
                       void (*finish)(struct dashboard *dashboard, const char *text))
{
    struct inquiry *inquiry = &dashboard->inquiry;
    free(inquiry->label);
    inquiry->label = label;
    inquiry->finish = finish;
    inquiry->wants_one_key = wants_one_key;
    editor_set(&inquiry->editor, "");
}

void dashboard_show_page(struct dashboard *dashboard, char *text)
{
    free(dashboard->page);
    dashboard->page = text;
    dashboard->page_line = 0;
    dashboard->needs_drawing = true;
}
