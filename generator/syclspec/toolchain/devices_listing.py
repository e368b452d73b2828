"""The script with which `devices` asks dpctl. Drivers print too, so its lines are labelled."""

import json
import os

if __name__ == "__main__":
    import dpctl

    print("\nimported", flush=True)
    devices = [
        {"name": device.name, "filter": device.filter_string, "driver": device.driver_version}
        for device in dpctl.get_devices()
    ]
    print("\ndevices", json.dumps(devices), flush=True)
    os._exit(0)  # unloading the drivers takes longer than listing them
