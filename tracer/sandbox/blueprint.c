#include "tracer/sandbox/blueprint.h"

#include "tracer/sandbox/decoy_layer.h"
#include "tracer/sandbox/shares.h"
#include "workspace/session.h"

static int find_secrets(struct blueprint *blueprint, const struct policy *policy, const char *root,
                        struct error *error)
{
    auto_store struct store store = {0};
    auto_strings struct strings private = {0};
    if (store_locate(&store, policy->state_directory, error) < 0)
        return -1;
    store_private_paths(&store, &private);
    secrets_find(&blueprint->secrets,
                 &(struct secret_search){&blueprint->mounts, root, &policy->reveal, &private});
    return 0;
}

static int record_view(const struct blueprint *blueprint, struct error *error)
{
    struct manifest view = {0};
    MAP_FOREACH(entry, &blueprint->secrets.hidden)
        strings_add(&view.hidden, entry->key);
    MAP_FOREACH(entry, &blueprint->secrets.absent)
        strings_add(&view.secret_places, entry->key);
    MAP_FOREACH(entry, &blueprint->decoys.files)
        strings_add(&view.decoys, entry->key);
    for (size_t i = 0; i < blueprint->decoy_layer.count; i++)
        if (node_is_directory(blueprint->decoy_layer.items[i]))
            strings_add(&view.stand_ins, blueprint->decoy_layer.items[i]->path);
    for (size_t i = 0; i < blueprint->layout.count; i++)
        if (node_is_directory(blueprint->layout.items[i]))
            strings_add(&view.stand_ins, blueprint->layout.items[i]->path);
    return session_record_view(blueprint->workspace, &view, error);
}

int blueprint_plan(struct blueprint *blueprint, const struct options *options,
                   struct policy *policy, struct error *error)
{
    auto_free char *root = realpath(policy->root_directory ? policy->root_directory : "/", NULL);
    if (!root)
        return error_errno(error, "vfs.root_dir: %s", policy->root_directory);
    struct layout_request request = {root,
                                     &blueprint->mounts,
                                     &blueprint->secrets.hidden,
                                     &blueprint->shares,
                                     blueprint->workspace,
                                     blueprint->command,
                                     options->directory};
    if (policy_check_enforceable(policy, error) < 0 ||
        network_plan(&blueprint->network, options, policy, error) < 0 ||
        session_record_denied(blueprint->workspace, &policy->deny, root, error) < 0 ||
        descriptors_plan(&blueprint->descriptors, error) < 0)
        return -1;
    policy_list_files(options, &blueprint->policy_files);
    denied_resolve(&policy->denied, &policy->deny, root, true);
    /* One fallocate could fill the disk between two looks of the monitor. */
    blueprint->largest_file = 2 * policy->max_disk_mb << 20;
    grants_plan(&blueprint->grants, policy, root);
    terminal_plan(&blueprint->terminal, blueprint->descriptors.terminal_input,
                  blueprint->descriptors.terminal_output);
    blueprint->in_foreground = terminal_is_due(&blueprint->terminal);
    environment_filter(&blueprint->environment, environ, &policy->keep_env,
                       policy->ai.key_variable);
    if (mount_table_read(&blueprint->mounts, error) < 0 ||
        find_secrets(blueprint, policy, root, error) < 0 ||
        shares_find(&policy->share, &blueprint->secrets.hidden, &blueprint->shares, error) < 0)
        return -1;
    if (layout_plan(&blueprint->layout, &request, error) < 0)
        return -1;
    if (blueprint->testing && policy->uses_decoys) {
        decoys_make_variables(&blueprint->decoys, &blueprint->environment, &policy->keep_env);
        decoys_make_files(&blueprint->decoys, &blueprint->secrets, root);
        decoy_layer_plan(&blueprint->decoy_layer, &blueprint->layout, &request, &blueprint->decoys);
    }
    /* No mask reaches a process that is inside already. */
    auto_free char *real = realpath(blueprint->layout.working_directory, NULL);
    if (denied_matches(&policy->denied, blueprint->layout.working_directory) ||
        (real && !root[1] && denied_matches(&policy->denied, real)))
        return error_set(error, "the working directory %s is denied (vfs.deny); start from another",
                         blueprint->layout.working_directory);
    return record_view(blueprint, error);
}

void blueprint_free(struct blueprint *blueprint)
{
    descriptors_free(&blueprint->descriptors);
    environment_free(&blueprint->environment);
    layout_free(&blueprint->layout);
    layout_free(&blueprint->decoy_layer);
    decoys_free(&blueprint->decoys);
    strings_free(&blueprint->shares);
    strings_free(&blueprint->policy_files);
    grants_free(&blueprint->grants);
    secrets_free(&blueprint->secrets);
    mount_table_free(&blueprint->mounts);
}
