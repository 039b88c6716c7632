#include "ui/dashboard/answers.h"

#include "shm/control.h"
#include "ui/dashboard/parent.h"

static void save_for_good(struct dashboard *dashboard, const char *rule, const char *subject)
{
    struct message reply;
    if (parent_ask(&reply, "allow", rule, subject) < 0)
        dashboard_notify(dashboard, "allowed for now, but not saved: %s", reply.text.message);
    else
        dashboard_notify(dashboard, "allowed %s always, in %s", subject, reply.text.message);
}

void answers_give(struct dashboard *dashboard, int answer)
{
    const struct question *question = dashboard->feed.questions.items;
    if (answer == CONTROL_ALLOW_ALWAYS)
        save_for_good(dashboard, question->tid ? question->rule : "network.allow",
                      question->subject);
    feed_send(&dashboard->feed, answer, question->tid, question->subject);
    feed_drop_question(&dashboard->feed);
}

void answers_allow_host(struct dashboard *dashboard, const char *entry, int answer)
{
    struct error error;
    CLEANUP(hosts_free) struct hosts trial = {0};
    if (hosts_add(&trial, entry, &error) < 0) {
        dashboard_notify(dashboard, "%s", error.message);
        return;
    }
    strings_add(&dashboard->allowed, entry);
    feed_send(&dashboard->feed, answer, 0, entry);
    dashboard_notify(dashboard, "allowed %s for this session", entry);
    if (answer == CONTROL_ALLOW_ALWAYS)
        save_for_good(dashboard, "network.allow", entry);
}
