// bcryptprimitives.dll, which Go needs in order to start and Wine 8 lacks.
#include <windows.h>
// After windows.h, whose types it uses.
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE* bytes, SIZE_T size) { return RtlGenRandom(bytes, size); }
