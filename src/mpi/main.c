/* capsync-mpi: the same program, for mpirun and srun. Rank 0 obeys the command line. */
#include "base/machine.h"
#include "cli/command.h"
#include "cli/dispatch.h"
#include "cli/signals.h"
#include "mpi/ranks.h"
#include "mpi/wire.h"

#include <omp.h>
#include <sched.h>
#include <unistd.h>

/* OpenMP binds threads before main begins, and knows nothing of other ranks, so those that were
   given the same CPUs would all take the first ones. Binding is left to the launcher: this gives
   back all the CPUs, and starts the program again without it. */
static void undo_thread_binding(char **argv)
{
    if (omp_get_proc_bind() == omp_proc_bind_false)
        return;
    cpu_set_t cpus;
    CPU_ZERO(&cpus);
    for (int place = 0; place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE];
        if (omp_get_place_num_procs(place) > CPU_SETSIZE)
            return;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < omp_get_place_num_procs(place); i++)
            CPU_SET((size_t)ids[i], &cpus);
    }
    sched_setaffinity(0, sizeof cpus, &cpus);
    setenv("OMP_PROC_BIND", "false", true);
    char program[PATH_MAX] = "";
    if (readlink("/proc/self/exe", program, sizeof program - 1) > 0)
        execv(program, argv);
}

/* The ranks of a node share its memory, and those that were given the same CPUs share those. */
static void share_node(void)
{
    cpu_set_t cpus;
    int first_cpu = 0, on_node, on_cpus, place;
    if (sched_getaffinity(0, sizeof cpus, &cpus) == 0)
        while (first_cpu < CPU_SETSIZE - 1 && !CPU_ISSET((size_t)first_cpu, &cpus))
            first_cpu++;
    MPI_Comm node, same_cpus;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_split(node, first_cpu, 0, &same_cpus);
    MPI_Comm_size(node, &on_node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_size(same_cpus, &on_cpus);
    MPI_Comm_free(&same_cpus);
    MPI_Comm_free(&node);
    machine_share(on_cpus, on_node, place);
}

int main(int argc, char **argv)
{
    undo_thread_binding(argv);
    survive_failed_writes();
    exit_on_stop_signals();
    int support, rank, status = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &support);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    share_node();
    if (rank == 0) {
        run_with_remote_workers(&other_ranks);
        status = dispatch(argc, argv);
        release_other_ranks();
    } else {
        catch_stop_signals();
        work_for_root();
    }
    /* A launcher may kill the rest when one rank fails, so none leaves before the file is
       closed. */
    wire_broadcast(&status, sizeof status);
    MPI_Finalize();
    return status;
}
