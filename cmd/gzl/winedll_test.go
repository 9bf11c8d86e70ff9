package main

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
)

// forwardingDLL returns a 64-bit library with no code, whose one export stands for a function
// of another library. Go's runtime needs ProcessPrng, which Wine lacks before version 9.
func forwardingDLL(name, export, target string) []byte {
	const headers, page = 0x200, 0x1000
	write := func(b *bytes.Buffer, values ...any) {
		for _, value := range values {
			_ = binary.Write(b, binary.LittleEndian, value) // each has a fixed size
		}
	}

	// The export directory, its three tables of one entry each, and their strings.
	const tables, texts = page + 40, page + 52
	exportAt := uint32(texts + len(name) + 1)
	targetAt := exportAt + uint32(len(export)) + 1
	var section bytes.Buffer
	write(&section, []uint32{0, 0, 0, texts, 1, 1, 1, tables, tables + 4, tables + 8, targetAt, exportAt, 0})
	section.WriteString(name + "\x00" + export + "\x00" + target + "\x00")

	optional := pe.OptionalHeader64{
		Magic: 0x20b, ImageBase: 0x180000000, SectionAlignment: page, FileAlignment: headers,
		MajorOperatingSystemVersion: 6, MajorSubsystemVersion: 6, SizeOfImage: 2 * page, SizeOfHeaders: headers,
		Subsystem: pe.IMAGE_SUBSYSTEM_WINDOWS_CUI, DllCharacteristics: pe.IMAGE_DLLCHARACTERISTICS_NX_COMPAT, NumberOfRvaAndSizes: 16,
	}
	optional.DataDirectory[pe.IMAGE_DIRECTORY_ENTRY_EXPORT] = pe.DataDirectory{VirtualAddress: page, Size: uint32(section.Len())}
	var file bytes.Buffer
	write(&file, [60]byte{'M', 'Z'}, uint32(64), [4]byte{'P', 'E'},
		pe.FileHeader{
			Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 1, SizeOfOptionalHeader: uint16(binary.Size(optional)),
			Characteristics: pe.IMAGE_FILE_EXECUTABLE_IMAGE | pe.IMAGE_FILE_LARGE_ADDRESS_AWARE | pe.IMAGE_FILE_DLL,
		},
		optional,
		pe.SectionHeader32{
			Name: [8]byte{'.', 'e', 'd', 'a', 't', 'a'}, VirtualSize: uint32(section.Len()), VirtualAddress: page,
			SizeOfRawData: headers, PointerToRawData: headers, Characteristics: pe.IMAGE_SCN_CNT_INITIALIZED_DATA | pe.IMAGE_SCN_MEM_READ,
		},
	)
	image := make([]byte, 2*headers)
	copy(image, file.Bytes())
	copy(image[headers:], section.Bytes())
	return image
}
