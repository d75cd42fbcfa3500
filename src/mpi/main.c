/* capsync-mpi: the same program, for mpirun and srun. Rank 0 obeys the command line. */
#include "cli/command.h"
#include "cli/dispatch.h"
#include "cli/signals.h"
#include "mpi/ranks.h"
#include "mpi/wire.h"

#include <sched.h>

/* How many ranks on this node were given the same CPUs as this one. */
static int count_cpu_sharers(void)
{
    cpu_set_t cpus;
    int first_cpu = 0, sharers;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        while (first_cpu < CPU_SETSIZE - 1 && !CPU_ISSET((size_t)first_cpu, &cpus))
            first_cpu++;
    MPI_Comm node, same_cpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_split(node, first_cpu, 0, &same_cpus);
    MPI_Comm_size(same_cpus, &sharers);
    MPI_Comm_free(&same_cpus);
    MPI_Comm_free(&node);
    return sharers;
}

int main(int argc, char **argv)
{
    survive_failed_writes();
    exit_on_stop_signals();
    int support, rank, status = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    const int sharers = count_cpu_sharers();
    if (rank == 0) {
        run_with_remote_workers(&other_ranks, sharers);
        status = dispatch(argc, argv);
        release_other_ranks();
    } else {
        catch_stop_signals();
        work_for_root(sharers);
    }
    /* A launcher may kill the rest when one rank fails, so none leaves before the file is
       closed. */
    wire_broadcast(&status, sizeof status);
    MPI_Finalize();
    return status;
}
