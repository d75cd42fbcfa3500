#include "cli/dispatch.h"
#include "cli/signals.h"

int main(int argc, char **argv)
{
    survive_failed_writes();
    return dispatch(argc, argv);
}
