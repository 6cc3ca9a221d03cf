#ifndef CORE_BASE_VERSION_H
#define CORE_BASE_VERSION_H

#define VERSION "0.1.0"

/* Of match files, private files and turn codes. grasshopper(5) describes it. */
enum { FORMAT_VERSION = 1 };

#endif
