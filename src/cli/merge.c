/* capsync merge */
#include "sweep/merge.h"
#include "cli/command.h"
#include "cli/signals.h"

static bool merge_main(int argc, char **argv, Error *error)
{
    static const struct option options[] = {
        {"output", required_argument, NULL, 'o'}, {"force", no_argument, NULL, 'f'}, {0}};
    Destination destination = {0};
    for (int option; (option = next_option(argc, argv, "o:", options, error)) != OPTION_END;) {
        if (option == OPTION_BAD)
            return false;
        destination.force |= option == 'f';
        if (option == 'o')
            destination.path = optarg;
    }
    if (!destination.path || !*destination.path)
        return REFUSE(error, "name the merged file with -o");
    for (int i = optind; i < argc; i++)
        if (same_file(argv[i], destination.path))
            return REFUSE(error, "'%s' is both the output and a shard to merge", argv[i]);

    exit_on_stop_signals();
    Merged merged;
    if (!merge_shards(argv + optind, (size_t)(argc - optind), destination, &merged, error))
        return false;
    printf("Merged %d of %zu shards into %s: %zu of %zu points done\n", argc - optind,
           merged.shard_count, destination.path, merged.done, merged.points);
    if (merged.missing_count > 0)
        say("warning: missing shard%s %s (of %zu, counted from 0)",
            merged.missing_count == 1 ? "" : "s", merged.missing.text, merged.shard_count);
    if (merged.done < merged.points && !merged.is_current)
        say("warning: %zu points are unfinished, and the shards are of another revision; only the "
            "capsync that made them can solve the rest",
            merged.points - merged.done);
    else if (merged.done < merged.points)
        say("warning: %zu points are unfinished; 'capsync run %s' solves them",
            merged.points - merged.done, destination.path);
    return true;
}

const Command merge_command = {
    .name = "merge",
    .summary = "put the shards of a sweep together",
    .help = "Usage: capsync merge -o OUT.h5 SHARD.h5... [--force]\n"
            "Put shards together into the file that one run would have written. Missing or\n"
            "unfinished shards leave gaps, which a later merge or 'capsync run OUT.h5' fills.\n"
            "\n"
            "  -o, --output OUT.h5  the merged file\n"
            "  --force              start afresh, replacing the output\n"
            "\n"
            "Example:\n"
            "  capsync merge -o map.h5 map-*.h5\n",
    .main = merge_main,
};
