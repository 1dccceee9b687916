"""The zip around a project: reading it within bounds, and whether it is still as it was saved."""

import hashlib
import zipfile

import msgspec

CHECKSUM = "checksum"


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """Unpacks no more than the size that the zip declares, which `ZipFile.read` does not promise."""
    member = archive.getinfo(name)
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError(f"“{name}” is packed in an unknown way")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def checksum(archive: zipfile.ZipFile) -> bytes:
    """Part of the format, unlike `fingerprint`: were it to change, every older file would lose its results."""
    crcs = sorted((each.filename, each.CRC) for each in archive.infolist() if each.filename != CHECKSUM)
    return hashlib.sha256(msgspec.msgpack.encode([dict(crcs)])).hexdigest()[:32].encode()


def is_as_saved(archive: zipfile.ZipFile) -> bool | None:
    """False if another program has changed a member and packed it soundly again, and None if there is no telling."""
    return read_member(archive, CHECKSUM) == checksum(archive) if CHECKSUM in archive.namelist() else None
